import { Access } from "@ingot/proto/etcd";
import type { StoreSettings, Tenancy } from "../store.ts";
import { EtcdClient } from "./client.ts";
import { rangeOf } from "./keys.ts";

const [exists, absent] = [/already exists/, /name not found/];

/** A tenant's role has its user's name. */
export async function hasUserOrRole(etcd: EtcdClient, name: string): Promise<boolean> {
  const found = await Promise.all([
    etcd.unless(absent, ({ auth }) => auth.userGet({ name })),
    etcd.unless(absent, ({ auth }) => auth.roleGet({ name })),
  ]);
  return found.some(Boolean);
}

async function addUser(etcd: EtcdClient, name: string): Promise<void> {
  await etcd.unless(exists, ({ auth }) => auth.userAdd({ name, options: { noPassword: true } }));
  await etcd.unless(exists, ({ auth }) => auth.roleAdd({ name }));
  await etcd.call(({ auth }) => auth.userGrantRole({ user: name, role: name }));
}

export async function setAccess(etcd: EtcdClient, tenancy: Tenancy, access: Access): Promise<void> {
  const permission = { access, ...rangeOf(tenancy) };
  await etcd.call(({ auth }) => auth.roleGrantPermission({ role: tenancy.user, permission }));
}

export async function admit(etcd: EtcdClient, tenancy: Tenancy): Promise<void> {
  await addUser(etcd, tenancy.user);
  await setAccess(etcd, tenancy, Access.READ_WRITE);
}

/** Any change to users or roles makes etcd refuse other tenants' requests that cross it, so none is made needlessly. */
export async function isAdmitted(etcd: EtcdClient, tenancy: Tenancy): Promise<boolean> {
  const name = tenancy.user;
  const [user, role] = await Promise.all([
    etcd.unless(absent, ({ auth }) => auth.userGet({ name })),
    etcd.unless(absent, ({ auth }) => auth.roleGet({ name })),
  ]);
  const own = Buffer.from(rangeOf(tenancy).key);
  const writes = role?.permissions.some(({ access, key }) => access === Access.READ_WRITE && own.equals(key));
  return writes === true && user?.roles.includes(name) === true;
}

export async function expel(etcd: EtcdClient, { user: name }: Tenancy): Promise<void> {
  await etcd.unless(absent, ({ auth }) => auth.userDelete({ name }));
  await etcd.unless(absent, ({ auth }) => auth.roleDelete({ name }));
}

/** Only for an etcd that is Ingot's own: it locks out every client that has no user. The certificate must be root's. */
export async function enableEtcdAuth({ endpoints, tls }: StoreSettings): Promise<void> {
  using etcd = new EtcdClient(endpoints, tls?.ca, tls?.client);
  await addUser(etcd, "root");
  await etcd.call(({ auth }) => auth.authEnable({}));
}
