import { z } from "zod";
import { rules } from "./common.ts";

export const macAddress = z
  .string()
  .max(17)
  .regex(/^[0-9a-fA-F]{2}([-:][0-9a-fA-F]{2}){5}$/);

export const ipAddress = z
  .string()
  .max(45)
  .meta(rules(["isIP(self)", "must be an IP address, such as 10.0.0.1"]));

export const ipv4Address = z
  .string()
  .max(15)
  .meta(rules(["isIP(self) && ip(self).family() == 4", "must be an IPv4 address, such as 10.0.0.1"]));

export const vlanId = z.int32().min(1).max(4094).meta({ format: "int32" });
