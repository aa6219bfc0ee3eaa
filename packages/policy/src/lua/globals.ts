/** Lua that takes away what reaches outside the state, and brings back the names of 5.1. It keeps `debug` to itself. */
export const globals = String.raw`
local debug, load, format, type = debug, load, string.format, type
_G.debug, dofile, loadfile, warn, string.dump = nil
function print() end
math.randomseed(0)

function _G.load(chunk, name, _, ...) return load(chunk, name, "t", ...) end
loadstring, unpack, string.gfind, math.mod, math.atan2 = _G.load, table.unpack, string.gmatch, math.fmod, math.atan
function gcinfo() return collectgarbage("count") // 1 end

function table.getn(list) return #list end
function table.maxn(list)
  local largest = 0
  for key in pairs(list) do
    if type(key) == "number" and key > largest then largest = key end
  end
  return largest
end
local function visitor(walk)
  return function(list, visit)
    for key, value in walk(list) do
      local result = visit(key, value)
      if result ~= nil then return result end
    end
  end
end
table.foreach, table.foreachi = visitor(pairs), visitor(ipairs)

function math.pow(base, exponent) return base ^ exponent end
function math.log10(x) return math.log(x, 10) end
function math.cosh(x) return (math.exp(x) + math.exp(-x)) / 2 end
function math.sinh(x) return (math.exp(x) - math.exp(-x)) / 2 end
function math.tanh(x) return 1 - 2 / (math.exp(2 * x) + 1) end
function math.ldexp(fraction, exponent) return fraction * 2 ^ (exponent // 2) * 2 ^ (exponent - exponent // 2) end
function math.frexp(x)
  if x == 0 or x ~= x or math.abs(x) == math.huge then return x, 0 end
  local exponent = math.floor(math.log(math.abs(x), 2)) + 1
  local fraction = math.ldexp(x, -exponent)
  -- The logarithm of a number just under a power of two rounds up.
  if math.abs(fraction) < 0.5 then return fraction * 2, exponent - 1 end
  return fraction, exponent
end

-- 5.1 cuts the fraction off where a whole number is wanted. 5.4 raises an error.
local function whole(value) return math.type(value) == "float" and math.tointeger((math.modf(value))) or value end
for _, name in ipairs({ "sub", "rep", "byte" }) do
  local plain = string[name]
  string[name] = function(text, first, second) return plain(text, whole(first), whole(second)) end
end
function string.format(template, ...)
  local values, index = table.pack(...), 0
  for conversion in string.gmatch(template, "%%[-+ #%d.]*(.)") do
    if conversion ~= "%" then index = index + 1 end
    if string.find("cdioxX", conversion, 1, true) then values[index] = whole(values[index]) end
  end
  return format(template, table.unpack(values, 1, values.n))
end

-- Since 5.2, a function's environment is its upvalue _ENV, which it has only if it names a global.
local function environmentOf(target)
  if type(target) ~= "function" then target = debug.getinfo((target or 1) + 2, "f").func end
  for index = 1, 255 do
    local name, value = debug.getupvalue(target, index)
    if name == "_ENV" then return target, index, value end
  end
  return target
end
function getfenv(target)
  if target == 0 then return _G end
  local _, _, environment = environmentOf(target)
  return environment or _G
end
function setfenv(target, environment)
  if target == 0 then error("setfenv(0) is not supported") end
  local found, index = environmentOf(target)
  if index then debug.upvaluejoin(found, index, function() return environment end, 1) end
  return found
end
`;
