## Makes one attempt at a route of the API, and reads whatever comes back as a result.

const _Errors := preload("errors.gd")
const _Http := preload("http.gd")
const _Json := preload("json.gd")
const _Timeline := preload("timeline.gd")

const _BODY_BYTES_MAX := 16_384
const _PORT_MAX := 65_535
# Godot takes no host of fewer than four characters.
const _URL := r"^(https?://[\w.-]{4,})(?::(\d{1,5}))?(/\S*)?$"
# A member that each reply has. A network's own sign-in page can answer 200 to anything.
const _HALLMARKS: Dictionary[String, String] = {
	"account/create-recovery-code": "recoveryCode",
	"account/export": "playerId",
	"account/get-data": "version",
	"account/link": "linked",
	"account/set-data": "version",
	"account/set-name": "name",
	"account/sign-out-others": "sessionToken",
	"leaderboard": "own",
	"play": "game",
	"purchases/redeem": "outcome",
	"sign-in": "sessionToken",
}

var _http: _Http
var _base_path := ""
var _own_headers := PackedStringArray(["Content-Type: application/json"])


func _init(timeline: _Timeline) -> void:
	_http = _Http.new(timeline)


func configure(url: String, client_version: String, timeout: float) -> void:
	var parts := RegEx.create_from_string(_URL).search(url)
	if parts and parts.get_string(2).to_int() <= _PORT_MAX:
		_http.host = parts.get_string(1)
		_http.port = parts.get_string(2).to_int() if parts.get_string(2) else -1
		_base_path = parts.get_string(3) + "/v1/"
	_http.timeout_ms = int(timeout * 1000.0)
	if client_version:
		_own_headers.append("Client-Version: " + client_version.strip_escapes())


## A failure's value has the HTTP [code]status[/code], and any [code]retryAfter[/code] in seconds.
func post(route: String, body: Dictionary, headers := PackedStringArray()) -> WellspringResult:
	if _http.host.is_empty():
		return _Errors.named("bad-url")
	if not _Json.can_write(body):
		return _Errors.named("malformed-request")
	var bytes := _Json.write(body).to_utf8_buffer()
	# Far past the limit, a gateway drops the request in a way that looks like an outage.
	if bytes.size() > _BODY_BYTES_MAX:
		return _Errors.named("body-too-large")
	var response := await _http.post(_base_path + route, _own_headers + headers, bytes)
	if response == null:
		return _Errors.named("no-reply")
	return _refusal_in(response) if response.status >= 400 else _reply_in(response, route)


func is_busy() -> bool:
	return _http.is_busy()


func poll() -> void:
	_http.poll()


func cancel() -> void:
	_http.cancel()


static func _reply_in(response: _Http._Response, route: String) -> WellspringResult:
	var reply: Variant = _Json.parse(response.body.get_string_from_utf8())
	if response.status != 200 or reply is not Dictionary:
		return _Errors.named("no-reply")
	if route in _HALLMARKS and _HALLMARKS[route] not in reply:
		return _Errors.named("no-reply")
	return WellspringResult.new(reply)


static func _refusal_in(response: _Http._Response) -> WellspringResult:
	var problem: Variant = {}
	# Gateways and proxies answer in formats of their own.
	if response.headers.get("content-type", "").begins_with("application/problem+json"):
		problem = _Json.parse(response.body.get_string_from_utf8())
		if problem is not Dictionary:
			return _Errors.named("no-reply")
	if problem.get("name") is not String or problem.name.is_empty():
		var detail := "The server answered with status %d." % response.status
		problem = {"name": "http-error", "detail": detail}
	problem["status"] = response.status
	var retry_after: String = response.headers.get("retry-after", "")
	if retry_after.is_valid_int():
		problem["retryAfter"] = retry_after.to_int()
	return _Errors.from_problem(problem)
