import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { columnOf } from "./columns.ts";
import { entryOf } from "./entry.ts";
import { decode } from "./input.ts";
import { isListing, readListing } from "./listing.ts";
import { readSheet } from "./sheet.ts";

const mac = "00:00:5e:00:53:0a";

function read(content: string | Buffer) {
  const { rows, ignored, faults } = readSheet(decode(Buffer.from(content)));
  const results = rows.map(entryOf);
  const cellFaults = results.flatMap(({ entry, faults }) => faults.map((message) => `${entry.line}: ${message}`));
  const rowFaults = faults.map(({ line, message }) => `${line}: ${message}`);
  return { entries: results.map(({ entry }) => entry), ignored, faults: [...cellFaults, ...rowFaults] };
}

const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
const cell = (header: string, text: string) => read(`name,${header}\nm1,${quoted(text)}\n`);

test.each([
  ["serial", ["Serial Number", "SERIAL_NO.", "S/N", "Service Tag", "System Serial", "Serial #"]],
  ["macs", ["MAC", "mac-address", "NIC1 MAC", "MAC Address (LAN 2)", "eth0_mac", "LOM1 MAC", "PXE MAC"]],
  ["bmc", ["BMC", "iDRAC IP", "iLO5 address", "IPMI IP Address", "IP (BMC)", "BMC/IPMI IP", "Mgmt IP"]],
  ["user", ["User", "iDRAC Username", "IPMI login", "Default BMC User"]],
  ["password", ["PASSWORD", "iLO Default Password", "BMC PWD", "Password (iDRAC)"]],
  ["uuid", ["UUID", "System UUID", "GUID", "UUID (SMBIOS)"]],
  ["serial", ["Service Tag / Serial Number", "Service Tag Number", "Mfr Serial No", "Serien-Nr.", "N° de série"]],
  ["macs", ["NIC.Integrated.1-1-1 MAC", "NIC Slot 3 Port 1 MAC", "FlexLOM MAC", "AOC MAC1", "10GbE MAC 1"]],
  ["macs", ["enp1s0f0 MAC", "Adresse MAC", "Dirección MAC", "HW Address"]],
  ["bmc", ["iDRAC Static IP", "iLO IP Address (Static)", "Adresse IP iDRAC", "Dedicated IPMI IP", "BMC LAN IP"]],
  ["user", ["Utilisateur", "iLO Admin User"]],
  ["password", ["iDRAC Root Password", "IPMI ADMIN Password", "iLO Administrator Password", "Mot de passe iDRAC"]],
  [undefined, ["IPMI LAN MAC", "NIC iDRAC MAC", "Adresse MAC iLO", "Switch Port MAC", "Root Password", "BMC LAN"]],
  [undefined, ["BMC MAC", "MAC (iDRAC)", "IP address", "Port", "Asset Tag", "Disk Serial", "OS password", ""]],
])("the column %s is known by its usual names", (field, headers) => {
  expect(headers.map((header) => [header, columnOf(header)?.field])).toEqual(headers.map((header) => [header, field]));
});

test.each([
  ...["00-00-5E-00-53-0A", "0000.5e00.530a", "00005E00530A", "00005e-00530a", "00 00 5e 00 53 0a"],
  ...["0:0:5e:0:53:a", "0x00005e00530a", '="00005E00530A"', "'00005E00530A", `\u00a0${mac}\u200b `],
])("%s is a MAC", (text) => {
  expect(cell("mac", text)).toMatchObject({ entries: [{ macs: [mac] }], faults: [] });
});

test.each([
  ["mac", `${mac}\r\n00005e00530b; ${mac}`, { macs: [mac, "00:00:5e:00:53:0b"] }],
  ["mac", "N/A", { macs: [] }],
  ["uuid", "{00112233445566778899AABBCCDDEEFF}", { uuid: "00112233-4455-6677-8899-aabbccddeeff" }],
  ["serial", "7E12345", { serial: "7E12345" }],
  ["bmc", "192.0.2.7/24", { bmc: { endpoint: "192.0.2.7" } }],
  ["bmc", "[2001:DB8::0007]:6230", { bmc: { endpoint: "2001:db8::7", port: 6230 } }],
  ["bmc", "https://BMC-7.example/login.html", { bmc: { endpoint: "https://bmc-7.example" } }],
  ["labels", "rack=r7; role=db,hardware.ingot.dev/cores=8", { labels: { rack: "r7", role: "db" } }],
  ["label:example.com/Rack", "R7", { labels: { "example.com/Rack": "R7" } }],
  ["password", " '=n/a\" ", { password: " '=n/a\" " }],
])("%s %j is read", (header, text, entry) => {
  expect(cell(header, text)).toEqual({
    entries: [{ line: 2, name: "m1", macs: [], labels: {}, expectsBmc: header === "bmc", ...entry }],
    ignored: [],
    faults: [],
  });
});

test.each([
  ["serial", "4.56E+11", "Format the column as text"],
  ["mac", "4,56789E+11", "Format the column as text"],
  ["password", "4.56E+15", "Format the column as text"],
  ["password", "#NAME?", "a spreadsheet's error"],
  ["password", "two\nlines", "line break"],
  ["mac", "2590123456", "drops leading zeros"],
  ["mac", "198.151.100.101", "holds an IP address"],
  ["mac", "00:00:5e:00:53", "is not a MAC"],
  ["mac", "ff:ff:ff:ff:ff:ff", "is not a MAC"],
  ["uuid", "0011-2233", "is not a UUID"],
  ["bmc", "192.0.2.300", "is not an IP address"],
  ["bmc", "192.000.002.010", "leading zeros"],
  ["bmc", "https://192.0.2.010", "is not an IP address"],
  ["bmc", "https://root:hunter2@192.0.2.7", "has a login in it"],
  ["bmc", "DHCP", "not an address"],
  ["bmc port", "70000", "is not a port"],
  ["labels", "rack 7", "is not labels"],
  ["serial", "x".repeat(9000), "longer than 8192"],
])("%s %.20j is refused, and not repeated", (header, text, remedy) => {
  const { faults } = cell(header, text);
  expect(faults).toEqual([expect.stringMatching(new RegExp(`^2: "${header}" .*${remedy}`))]);
  expect(faults[0]).not.toContain(text);
});

test.each([
  ["a title with a known word and a lone quote", `Serial:,"19 inch\n\nserial,mac\nA1,${mac}`, 4],
  ["a separator that only sep= tells", `sep=~\nserial~mac\nA1~${mac}`, 3],
  ["a header with a line break", `"Serial\nNumber",mac\nA1,${mac}`, 3],
  ["a repeated header", `serial,mac\nSERIAL,MAC\nA1,${mac}`, 3],
  ["spaces after the separators", `serial, notes, mac\nA1, "a, b", ${mac}`, 2],
  ["the more exact of two columns", `serial,service tag,mac\nB2,A1,${mac}`, 2],
])("it copes with %s", (_, text, line) => {
  expect(read(text)).toMatchObject({ entries: [{ line, serial: "A1", macs: [mac] }], faults: [] });
});

test("unknown columns are listed, also one with no name", () => {
  expect(read(`,serial,Price,BMC MAC,,\n1,A1,9,${mac},,`).ignored).toEqual(["Price", "BMC MAC", "(column 1)"]);
});

test("a cell that spills over, and a quote that never closes, name their lines", () => {
  expect(read('serial,password\nA1,hun,ter\nA2,x\n\nA3,"hunter\nA4,y').faults).toEqual([
    expect.stringMatching(/^2: It has 3 cells, and the header 2\./),
    expect.stringMatching(/^5: A double quote is not closed/),
  ]);
});

test("two stray quotes do not hide the rows between them", () => {
  expect(read(`serial,mac,notes\nA1,${mac},"big\nA2,${mac},ok\nA3,${mac},19"`).faults).toEqual([
    expect.stringMatching(/^2: A double quote makes one cell/),
  ]);
  expect(read(`serial,mac,notes\nA1,${mac},"was\n192.0.2.7, once"`).faults).toEqual([]);
});

test.each([
  ["nothing", "", "The file is empty"],
  ["no header", `A1,${mac}`, "There is no header row"],
  ["no header, and a protocol", `A1,${mac},ipmi,user,hunter2\nA2,${mac},ipmi,user,password`, "There is no header row"],
  ["no header, and a BMC's make", "A1,bmc-1.example,iDRAC9,user,hunter2", "There is no header row"],
  ["a workbook", "PK\u0003\u0004\u0014\u0000", "may be a workbook"],
  ["two columns for one thing", "serial,S/N\nA,B", 'The columns "serial" and "S/N" mean the same'],
  ["too many rows", `serial\n${"A\n".repeat(20_001)}`, "more than 20,000 machines"],
  ["too many columns", `serial${",x".repeat(256)}`, "more than 256 columns"],
])("a file of %s is refused", (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("YAML keeps a number's zeros, and a broken listing is not quoted", () => {
  const yaml = "- name: m1\n  serial: 0123\n";
  expect([yaml, "[]", "[Rack 7]\nserial"].map(isListing)).toEqual([true, true, false]);
  expect(readListing(yaml).rows.map(entryOf)).toMatchObject([{ entry: { name: "m1", serial: "0123" } }]);
  expect(() => readListing('[{"password": hunter2')).toThrow(/^This starts as JSON or YAML[^2]*$/);
});

const encoders = {
  utf8: (text: string) => Buffer.from(text),
  utf8Bom: (text: string) => Buffer.from(`\ufeff${text}`),
  utf16: (text: string) => Buffer.from(text, "utf16le"),
  utf16Bom: (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
  utf16BigEndian: (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  windows1252: (text: string) => Buffer.from(text.replaceAll("€", "\u0080"), "latin1"),
};

const machines = fc.array(
  fc.record({
    serial: fc.stringMatching(/^[A-Z][A-Z\d]{5}$/),
    mac: fc.stringMatching(/^02(:[\da-f]{2}){5}$/),
    password: fc.stringMatching(/^[ ,;|"'=\\ä]{0,3}p€?[ ,;|"'=\\]{0,3}$/),
    note: fc.stringMatching(/^[a-z,;|\t"\n]{0,6}$/),
    emptyRowsBefore: fc.nat(2),
  }),
  { minLength: 1, maxLength: 4 },
);

const style = fc.record({
  separator: fc.constantFrom(",", ";", "\t", "|"),
  declares: fc.boolean(),
  newline: fc.constantFrom("\n", "\r\n", "\r"),
  encode: fc.constantFrom(...Object.values(encoders)),
  titles: fc.subarray(["Delivery 7; order 12, rack|3", "", "Serial numbers", "MAC"]),
  order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
  quotesAll: fc.boolean(),
  emptyColumns: fc.nat(3),
  upperCase: fc.boolean(),
});

test("however a sheet is saved, it gives the same machines, passwords and lines", () => {
  fc.assert(
    fc.property(machines, style, (all, { separator, declares, newline, encode, titles, order, ...rest }) => {
      const spell = (text: string) =>
        rest.quotesAll || /["\n]/.test(text) || text.includes(separator) ? quoted(text) : text;
      const row = (cells: string[]) =>
        `${order.map((at) => spell(cells[at] ?? "")).join(separator)}${separator.repeat(rest.emptyColumns)}\n`;
      const header = ["Serial", "Mac Address", "BMC password", "Remarks"];
      let text = (declares ? `sep=${separator}\n` : "") + titles.map((title) => row([title])).join("");
      text += row(rest.upperCase ? header.map((name) => name.toUpperCase()) : header);
      const entries = all.map(({ serial, mac, password, note, emptyRowsBefore }) => {
        text += ["\n", row([])].slice(0, emptyRowsBefore).join("");
        const line = text.split("\n").length;
        text += row([serial, mac, password, note]);
        return { line, serial, macs: [mac], password, labels: {}, expectsBmc: false };
      });
      const ignored = [rest.upperCase ? "REMARKS" : "Remarks"];
      expect(read(encode(text.replaceAll("\n", newline)))).toEqual({ entries, ignored, faults: [] });
    }),
    { seed: 11, numRuns: 300 },
  );
});

test("no row of any text crashes the reader, or gets into a fault", () => {
  const piece = fc.constantFrom(",", '"', "\n", "\r", " ", ";", "=", "@", "hunter2", "https://", mac, "\u001b");
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 40 }), (rows) => {
      const { faults } = read(`name,mac,uuid,bmc,bmc port,labels,password\n${rows}`);
      expect(faults.filter((fault) => !/^\d+: /.test(fault) || fault.includes("hunter2"))).toEqual([]);
    }),
    { seed: 12, numRuns: 300 },
  );
});
