import { maxViolations } from "../messages.ts";
import { globals } from "./globals.ts";

/** What the first string of the driver's answer can be, besides "ok". */
export const failures = {
  syntax: "This is not valid Lua. Correct it.",
  error: "The policy raised an error. Correct it.",
  missing: "The policy has no global function evaluate. Define one.",
  result: "evaluate did not return a table. Return {valid = true} or {valid = false, message = ...}.",
  valid: "The result's valid is not a boolean. Give true or false.",
  violations: "The result's violations is not a list. Give a list of {object = ..., message = ...}.",
};

/**
 * Lua that takes a script and the objects, or no objects to lint, and returns a list of strings: "ok" and then an
 * object's number and a message for each violation, or else a failure, a line and what Lua said.
 */
export const driver = String.raw`${globals}
local source, objects = ...
local ipairs, next, rawset, tostring, xpcall, match = ipairs, next, rawset, tostring, xpcall, string.match

local function textOf(value)
  return (type(value) == "string" or type(value) == "number") and tostring(value) or ""
end

local function failure(kind, raised)
  local said = textOf(raised)
  local line, rest = match(said, "^policy:(%d+): (.*)")
  for level = 2, 50 do
    local frame = not line and debug.getinfo(level, "Sl")
    if frame and frame.source == "=policy" then line = tostring(frame.currentline) end
  end
  return { kind, line or "", rest or match(said, "^driver:%d+: (.*)") or said }
end

local function answerOf(result, numbers)
  if type(result) ~= "table" then return { "result" } end
  local valid, message, listed = result.valid, textOf(result.message), result.violations
  if valid ~= nil and type(valid) ~= "boolean" then return { "valid" } end
  if listed ~= nil and type(listed) ~= "table" then return { "violations" } end
  local answer = { "ok" }
  local function add(object, text)
    -- An index is into the list as the policy has left it, perhaps sorted.
    answer[#answer + 1] = textOf(numbers[type(object) == "number" and objects[object] or object])
    answer[#answer + 1] = text
  end
  if not valid and (message ~= "" or next(listed or {}) == nil) then add(nil, message) end
  for key, entry in next, listed or {} do
    if type(key) ~= "number" then return { "violations" } end
    if #answer > ${2 * maxViolations + 1} then break end
    if type(entry) == "table" then add(entry.object, textOf(entry.message)) else add(nil, textOf(entry)) end
  end
  return answer
end

local chunk, complaint = load(source, "=policy", "t")
if not chunk then return failure("syntax", complaint) end

local G, numbers, wantedObjects = _G, {}, false
for number, object in ipairs(objects or {}) do numbers[object] = number end
resources = objects
if not objects then
  setmetatable(G, { __index = function(_, name) wantedObjects = wantedObjects or name == "resources" end })
end

local finished, answer = xpcall(function()
  chunk()
  if type(G.evaluate) ~= "function" then return { "missing" } end
  if not objects then return { "ok" } end
  -- Again, since a script may have declared it empty.
  rawset(G, "resources", objects)
  return answerOf(G.evaluate(objects), numbers)
end, function(raised) return failure("error", raised) end)

-- Without objects, nothing can be said of a script that reads them as it loads.
if not finished and wantedObjects then return { "ok" } end
return type(answer) == "table" and answer or { "error", "", textOf(answer) }
`;
