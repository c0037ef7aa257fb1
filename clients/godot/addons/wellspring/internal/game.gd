## Keeps the mirror in step with the server, and tells what each reply has brought.

signal changed
signal catalogue_changed
signal came_back(ms: int, earned: Dictionary[String, WellspringAmount])
signal found(tables: PackedStringArray, prizes: Dictionary[String, WellspringAmount])
signal noticed(notice: Dictionary)
signal stopped(reason: WellspringResult)

const _Command := preload("command.gd")
const _Errors := preload("errors.gd")
const _Finds := preload("finds.gd")
const _Mirror := preload("mirror.gd")
const _Pace := preload("pace.gd")
const _Queue := preload("queue.gd")
const _SafeFile := preload("safe_file.gd")
const _Scorekeeper := preload("scorekeeper.gd")
const _Session := preload("session.gd")
const _Sightings := preload("sightings.gd")
const _Timeline := preload("timeline.gd")

# Ten minutes of five taps a second with no connection.
const _WAITING_MAX := 3000
# A purchase with any other outcome, such as one that a later server adds, may still be owed.
const _FINAL_OUTCOMES: Array[String] = ["granted", "already-granted", "refunded"]

var mirror: _Mirror

var _session: _Session
var _queue: _Queue
var _timeline: _Timeline
var _pace: _Pace
var _sightings: _Sightings
var _scorekeeper: _Scorekeeper
var _last_reply := {}
# A replay repeats the notices of its first reply.
var _notice_ids: Dictionary[String, bool] = {}
# Why the game is not open, or null while it is.
var _stopped_by := _Errors.named("game-closed")
var _is_look_owed := false
var _is_paused := false:
	set(value):
		_is_paused = value
		_scorekeeper.is_paused = value


func _init(session: _Session, queue: _Queue, timeline: _Timeline, sighting_file: _SafeFile) -> void:
	_session = session
	_queue = queue
	_timeline = timeline
	mirror = _Mirror.new(timeline)
	_pace = _Pace.new(mirror, timeline)
	_sightings = _Sightings.new(sighting_file)
	_scorekeeper = _Scorekeeper.new(session, queue, timeline)
	_queue.send_batch = _send_batch
	_session.ended.connect(_stop)
	_session.player_changed.connect(_forget_player)
	_scorekeeper.paid.connect(_look_if_watched)


func open() -> WellspringResult:
	_stopped_by = null
	_session.welcomes_guest = true
	return await look()


func look() -> WellspringResult:
	# Any request that starts from now on will do, such as the one with the waiting commands.
	_is_look_owed = true
	return await _run(_look_if_owed)


func send(members: Dictionary) -> WellspringResult:
	if _stopped_by:
		return _stopped_by
	if mirror.waiting.size() >= _WAITING_MAX:
		return _Errors.named("too-many-waiting")
	var command := _Command.new(members, _timeline.local_ms())
	mirror.add(command)
	_pace.note_command(command)
	changed.emit()
	var can_wait := command.urgency != _Command.Urgency.NOW and not _is_paused
	var result := await _queue.send(command, can_wait)
	if not result.ok:
		mirror.drop(command)
		_pace.replan()
		changed.emit()
	return result


func reset() -> WellspringResult:
	return await _run(_reset)


func redeem(store: String, proof: String) -> WellspringResult:
	return await _run(_redeem.bind({"store": store, "proof": proof}))


func get_leaderboard(board: String) -> WellspringResult:
	return await _run(_scorekeeper.fetch.bind(board))


func watch_quotes(requests: Array) -> void:
	mirror.quotes.watch(requests)
	_pace.replan()


func expect_notice() -> void:
	_pace.expect_notice()
	_look_if_watched()


## Call it for each frame that the player is shown.
func watch() -> void:
	if _timeline.has_slept():
		_look_if_watched()
	if _is_watched():
		_sightings.watch(mirror.preview(), _timeline.server_ms())


## Queues the requests whose time has come.
func advance() -> void:
	if _is_watched() and _queue.is_idle() and _pace.take_turn():
		look()
	if _queue.is_idle():
		_scorekeeper.advance()


## Releases the waiting commands, and stores what the player has seen.
func save() -> void:
	_queue.release()
	_sightings.save()


func pause() -> void:
	_is_paused = true
	_queue.release()


func resume() -> void:
	if _is_paused:
		_is_paused = false
		_look_if_watched()


## Fails whatever has not been sent.
func close() -> void:
	var reason := _Errors.named("game-closed")
	_stop(reason)
	_queue.abandon(reason)
	_is_paused = false


func _is_watched() -> bool:
	return mirror.has_game() and not _is_paused and not _stopped_by


func _look_if_watched() -> void:
	if _is_watched():
		look()


# The game can stop before a job is queued, or while it waits.
func _run(job: Callable) -> WellspringResult:
	return _stopped_by if _stopped_by else await _queue.run(_unless_stopped.bind(job))


func _unless_stopped(job: Callable) -> WellspringResult:
	return _stopped_by if _stopped_by else await job.call()


func _look_if_owed() -> WellspringResult:
	var result := await _play() if _is_look_owed else WellspringResult.new()
	return WellspringResult.new() if result.ok else result


func _send_batch(commands: Array[_Command]) -> WellspringResult:
	return await _write(_play.bind(commands))


func _reset() -> WellspringResult:
	var result := await _write(_post_reset)
	_is_look_owed = true
	return await _look_if_owed() if result.ok else result


func _post_reset() -> WellspringResult:
	return await _session.post("reset", {}, _base_version())


func _redeem(request: Dictionary) -> WellspringResult:
	var result := await _session.post("purchases/redeem", request)
	if not result.ok:
		return result
	# That reply is not a whole view, and has no notices. Its verdict stands even if this fails.
	await _play()
	var redemption := result.value
	for member: String in ["game", "version", "rulesRevision"]:
		redemption.erase(member)
	redemption.merge({"gave": {}, "shouldFinish": redemption.outcome in _FINAL_OUTCOMES})
	return result


func _write(request: Callable) -> WellspringResult:
	# A write with no version could be applied twice. An unusable save has none to give, though,
	# and Reset is the way out of it.
	if _last_reply.is_empty():
		var first_look := await _play()
		if not first_look.ok and first_look.error != "save-unusable":
			return first_look
	var result: WellspringResult = await request.call()
	# The game has moved on elsewhere, and a conflict's reply is not a whole view.
	if not result.ok and result.value.status == 409:
		await _play()
	return result


func _base_version() -> PackedStringArray:
	return ["Base-Version: %d" % _last_reply.version] if _last_reply else []


func _play(commands: Array[_Command] = []) -> WellspringResult:
	var request := {
		"quotes": mirror.quotes.ask(),
		"catalogueTag": mirror.catalogue.get("tag", ""),
		"locked": true,
		"odds": true,
		"rounds": true,
		# A paused game may be ended unseen, and it looks anyway when it is resumed.
		"notices": not _is_paused,
	}
	var headers := PackedStringArray()
	if commands:
		request["commands"] = commands.map(func(each: _Command) -> Dictionary: return each.wire)
		headers = _base_version()
	_is_look_owed = false
	var result := await _session.post("play", request, headers)
	_pace.note_answer()
	if result.ok:
		_adopt(result.value, commands)
	else:
		_is_look_owed = true
	return result


func _adopt(reply: Dictionary, commands: Array[_Command]) -> void:
	mirror.adopt(reply, commands)
	_scorekeeper.note_game(reply.game, mirror.catalogue)
	if "catalogue" in reply:
		catalogue_changed.emit()
	changed.emit()
	_announce_earnings(reply)
	_announce_notices(reply.get("notices", []))
	_last_reply = reply


func _announce_earnings(reply: Dictionary) -> void:
	var absence := _sightings.arrive(reply, mirror.preview(), _session.player_id)
	if absence:
		came_back.emit(absence.ms, absence.earned)
		return
	var finds := _Finds.new(_last_reply, reply, mirror.catalogue)
	if finds.tables:
		found.emit(finds.tables, finds.prizes)


func _announce_notices(notices: Array) -> void:
	for notice: Dictionary in notices:
		if notice.id not in _notice_ids:
			_notice_ids[notice.id] = true
			_pace.stop_expecting_notice()
			noticed.emit(notice)


func _stop(reason: WellspringResult) -> void:
	if _stopped_by:
		return
	_stopped_by = reason
	_scorekeeper.stop()
	_pace.stop_expecting_notice()
	_queue.abandon_commands(reason)
	stopped.emit(reason)


# Nothing that was meant for one player may reach the next.
func _forget_player() -> void:
	var reason := _Errors.named("player-changed")
	_stop(reason)
	_queue.abandon(reason)
	_last_reply = {}
	_notice_ids.clear()
	mirror.clear()
	changed.emit()
