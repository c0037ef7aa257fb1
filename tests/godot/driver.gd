extends SceneTree
## One device of tests/scenarios. It answers each line of calls with a line of what the game shows.

const FakeClock := preload("fake_clock.gd")

const LINE_BYTES_MAX := 1 << 22

var _game := WellspringClient.new()
var _clock := FakeClock.new()
var _outcomes: Array[Dictionary] = []
var _events: Array[Dictionary] = []
var _maintenance := ""


func _initialize() -> void:
	# Headless Godot otherwise sleeps 7 ms a frame.
	OS.low_processor_usage_mode_sleep_usec = 0
	var arguments := OS.get_cmdline_user_args()
	_game.url = arguments[0]
	_game.session_path = arguments[1].path_join("session")
	_game.client_version = arguments[2]
	_game.clock = _clock
	ProjectSettings.set_setting("application/config/version", "")
	_listen()
	root.add_child(_game)
	await process_frame
	var line := OS.read_string_from_stdin(LINE_BYTES_MAX)
	while line:
		await _play(JSON.parse_string(line))
		print(JSON.stringify(_report(), "", false, true))
		line = OS.read_string_from_stdin(LINE_BYTES_MAX)
	quit()


func _listen() -> void:
	_game.catalogue_changed.connect(_note.bind("catalogueChanged"))
	_game.noticed.connect(
		func(notice: Dictionary) -> void:
			_note("noticed", {"kind": notice.kind, "amounts": notice.amounts})
	)
	_game.came_back.connect(
		func(ms: int, earned: Dictionary) -> void: _note("cameBack", {"ms": ms, "earned": earned})
	)
	_game.found.connect(
		func(tables: PackedStringArray, prizes: Dictionary) -> void:
			_note("found", {"tables": tables, "prizes": prizes})
	)
	_game.stopped.connect(
		func(reason: WellspringResult) -> void: _note("stopped", {"reason": reason.error})
	)
	_game.connection_changed.connect(_note_maintenance)


func _note(event: String, members := {}) -> void:
	_events.append(members.merged({"name": event}))


func _note_maintenance() -> void:
	if _game.maintenance and _game.maintenance != _maintenance:
		_note("maintenance", {"message": _game.maintenance})
	_maintenance = _game.maintenance


func _play(line: Dictionary) -> void:
	_clock.monotonic = line.monotonic
	_clock.wall = line.wall
	for order: Dictionary in line.get("calls", []):
		_start(order)
	# A reply can make a request due, which only the next frame starts.
	var quiet_frames := 0
	while quiet_frames < 2:
		await process_frame
		# No game needs to know this, so it is the one thing read from inside the client.
		if _game._api.is_busy():
			quiet_frames = 0
			OS.delay_usec(200)
		else:
			quiet_frames += 1


func _start(order: Dictionary) -> void:
	var outcome := {"id": int(order.id), "value": null}
	var answer: Variant = await _make(order)
	if answer is not WellspringResult:
		outcome.value = answer
	elif answer.ok:
		outcome.value = _value_of(order.name, answer.value)
	else:
		outcome = {"id": outcome.id, "error": answer.error}
	_outcomes.append(outcome)


func _make(order: Dictionary) -> Variant:
	var account := _game.account
	var methods: Dictionary[String, Array] = {
		"open": [_game.open],
		"reset": [_game.reset],
		"pause": [_game.notification.bind(NOTIFICATION_APPLICATION_PAUSED)],
		"resume": [_game.notification.bind(NOTIFICATION_APPLICATION_RESUMED)],
		"expectNotice": [_game.expect_notice],
		"send": [_game.send, "command"],
		"quote": [_quote, "action", "times"],
		"redeem": [_game.redeem, "store", "proof"],
		"leaderboard": [_game.get_leaderboard, "board"],
		"setName": [account.set_display_name, "text"],
		"getData": [account.get_data],
		"setData": [account.set_data, "data", "version"],
		"createRecoveryCode": [account.create_recovery_code],
		"recover": [account.sign_in_with_recovery_code, "code"],
		"link": [account.link, "idToken"],
		"signOut": [account.sign_out],
		"format": [_format, "amount"],
		"compare": [_compare, "amount", "other"],
	}
	var method: Callable = methods[order.name][0]
	return await method.callv(_pick(order, methods[order.name].slice(1)).values())


func _value_of(call_name: String, value: Dictionary) -> Variant:
	var members: Dictionary[String, Array] = {
		"send": ["times", "gave"],
		"redeem": ["outcome", "shouldFinish"],
		"getData": ["data", "version"],
		"setData": ["version"],
	}
	match call_name:
		"leaderboard":
			return _pick(value.own, ["rank", "name", "score"])
		"createRecoveryCode":
			return value.recoveryCode
		"link":
			return value.linked
	if call_name in members:
		return _pick(value, members[call_name])
	return null


func _quote(action: String, times: Variant) -> Variant:
	_game.watch_quotes([{"action": action, "times": times}])
	var quote := _game.quote(action, times)
	if quote.is_empty():
		return null
	return {"times": quote.times, "costs": quote.get("costs", {})}


func _format(amount: String) -> String:
	return WellspringAmount.of(amount).format()


func _compare(amount: String, other: String) -> int:
	return WellspringAmount.of(amount).compare(other)


func _report() -> Dictionary:
	var amounts := {}
	for resource: Dictionary in _game.catalogue.get("resources", []):
		amounts[resource.id] = _game.amount(resource.id)
	var pieces: Array = _game.view.get("board", {}).get("pieces", [])
	var report := {
		"playerId": null,
		"amounts": amounts,
		"pieces": pieces.map(_pick.bind(["x", "y", "piece"])),
		"mail": _game.mail.map(func(letter: Dictionary) -> String: return letter.id),
		"isSaved": _game.is_saved,
		"outcomes": _outcomes,
		"events": _events,
	}
	if _game.account.player_id:
		report.playerId = _game.account.player_id
	_outcomes = []
	_events = []
	return report


func _pick(members: Dictionary, names: Array) -> Dictionary:
	var picked := {}
	for member: String in names:
		picked[member] = members.get(member)
	return picked
