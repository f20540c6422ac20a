-- For wrk: posts creates, each with a fresh random key and transaction id, as bench/load.ts does.
local template

function init(args)
  math.randomseed(tonumber(args[1]))
  local identifier = "%08x-%08x-%08x-00000000"
  local body = '{"descriptor":"SQ *BLUE BOTTLE 0421","amount":"4.50","currency":"USD","date":"2026-10-01","external_transaction_id":"' .. identifier .. '"}'
  template = "POST " .. wrk.path .. " HTTP/1.1\r\nHost: " .. wrk.host .. "\r\nContent-Type: application/json\r\nIdempotency-Key: "
    .. identifier .. "\r\nContent-Length: " .. #body:format(0, 0, 0) .. "\r\n\r\n" .. body
end

local function word()
  return math.random(0, 0x7fffffff)
end

function request()
  return template:format(word(), word(), word(), word(), word(), word())
end
