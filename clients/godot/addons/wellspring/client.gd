class_name WellspringClient
extends Node
## Plays one player's game on a Wellspring server, under any rules.
##
## It shows the server's latest reply, carried forward in time, with the commands that are on their
## way. It signs in, batches, retries and looks at the server by itself. Every method that gives a
## [WellspringResult] can be called with or without [code]await[/code].
## [codeblock]
## await game.open()
## game.send({type = "do", action = "trees"})
## print(game.amount("apples").format())
## [/codeblock]
## The exported properties are read once, when the first request starts. Leaving the scene tree
## sends what is waiting and closes the game, so keep this node in an autoload if scenes change.

## [member view] or an amount has changed, other than by time. It comes at most once a frame.
signal changed
## The first [member catalogue] has come, or that of new rules.
signal catalogue_changed
## The player was away for [param ms], which is a minute or more, and has [param earned] something.
signal came_back(ms: int, earned: Dictionary[String, WellspringAmount])
## Timers have rolled the loot [param tables] while the player was watching.
signal found(tables: PackedStringArray, prizes: Dictionary[String, WellspringAmount])
## A purchase, an ad, a refund, a prize or an operator has changed the game. Each comes once.
signal noticed(notice: Dictionary)
## The game cannot go on, and the waiting commands have failed. [method open] starts it again.
signal stopped(reason: WellspringResult)
## [member is_retrying] or [member maintenance] has changed.
signal connection_changed
## The session could not be written to [member session_path], so a guest may be lost on quitting.
signal storage_failed

# Without the underscores, a class or an autoload of the game's with one of these names would win.
const _Api := preload("internal/api.gd")
const _Game := preload("internal/game.gd")
const _Outbox := preload("internal/outbox.gd")
const _Queue := preload("internal/queue.gd")
const _Retrier := preload("internal/retrier.gd")
const _SafeFile := preload("internal/safe_file.gd")
const _Session := preload("internal/session.gd")
const _Timeline := preload("internal/timeline.gd")

const _USUAL_TIMEOUT := 15.0
# Android and iOS each allow about five seconds before they end a program that does not answer.
const _PARTING_MS := 2000
# After the game's own nodes, so that all the commands of a frame go together.
const _PROCESS_PRIORITY := 1_000_000

## The address of the API, without [code]/v1[/code].
@export var url := "http://127.0.0.1:8080"
## Your game's version, which the rules' [code]min_client[/code] is compared with. If it is empty,
## [member ProjectSettings.application/config/version] is used.
@export var client_version := ""
## The file that keeps the session. If it is empty, each [member url] has its own, in
## [code]user://wellspring/[/code]. Name one if your address may ever change.
@export var session_path := ""
## How long one attempt at a request may take. There is always a limit, so 0 means the default.
@export_range(1.0, 60.0, 1.0, "or_greater", "suffix:s") var timeout := _USUAL_TIMEOUT

## Where the time comes from. Replace it before the first call, if at all.
var clock: WellspringClock:
	get:
		return _timeline.clock
	set(value):
		_timeline.clock = value

## The player's sign-in, name and own data.
var account: WellspringAccount:
	get:
		return _account

## The names and [code]data[/code] of the rules. It is empty until the first reply. Do not edit it.
var catalogue: Dictionary:
	get:
		return _game.mirror.catalogue

## The latest reply's [code]game[/code], with [code]locked[/code], [code]odds[/code] and
## [code]rounds[/code], and with its board as the waiting commands leave it. It is empty until the
## first reply. Do not edit it.
var view: Dictionary:
	get:
		return _game.mirror.preview().view()

## The mail that the player can claim, which they do by sending its id as an action.
var mail: Array[Dictionary]:
	get:
		return Array(view.get("mail", []), TYPE_DICTIONARY, &"", null)

## The catalogue's products that the player can buy now, each with what it [code]gives[/code].
var products: Array[Dictionary]:
	get:
		return _on_offer("products")

## The catalogue's ads that would pay now, each with what it [code]gives[/code].
var ads: Array[Dictionary]:
	get:
		return _on_offer("ads")

## Whether the server has answered every command.
var is_saved: bool:
	get:
		return _game.mirror.waiting.is_empty()

## Whether a request has failed, and is being tried again.
var is_retrying: bool:
	get:
		return _retrier.is_retrying

## The operator's message while requests are waiting for maintenance to end, and otherwise empty.
var maintenance: String:
	get:
		return _retrier.maintenance

var _timeline := _Timeline.new()
var _queue := _Queue.new()
var _session_file := _SafeFile.new()
var _sighting_file := _SafeFile.new()
var _api := _Api.new(_timeline)
var _retrier := _Retrier.new(_timeline)
var _session := _Session.new(_api, _retrier, _timeline, _session_file)
var _game := _Game.new(_session, _queue, _timeline, _sighting_file)
# A subclass with an `_init` or a `_process` would replace this script's, so there is neither.
var _outbox := _set_up()
var _account := WellspringAccount.new(_session, _queue, _outbox)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_INTERNAL_PROCESS:
			_game.watch()
			_advance()
			_outbox.flush()
		NOTIFICATION_APPLICATION_FOCUS_OUT, NOTIFICATION_WM_WINDOW_FOCUS_OUT:
			# A window is still on show, so play goes on. But a hidden tab gets no more frames.
			_game.save()
			_advance()
		NOTIFICATION_APPLICATION_PAUSED:
			_part()
		NOTIFICATION_APPLICATION_RESUMED:
			_game.resume()
		NOTIFICATION_EXIT_TREE:
			_part()
			_close()
		NOTIFICATION_PREDELETE when not is_inside_tree():
			# Calls can be made outside the tree too, and Godot leaks a coroutine that never ends.
			_close()


## Fetches the game, as a new guest if this device has no session. From then on the node looks at
## the server by itself. With no connection, this waits until there is one. If it fails, nothing
## tries again until you call it.
func open() -> WellspringResult:
	return await _outbox.deliver(_game.open)


## Sends the waiting commands now, and fetches the game.
func look() -> WellspringResult:
	return await _outbox.deliver(_game.look)


## Shows a command at once, as far as it can be predicted, and sends it in its turn. A tile can be a
## [Vector2i]. The value has [code]times[/code] and [code]gave[/code]. A command can wait eight
## seconds for others to join it, so give the player their feedback before you await it.
## [codeblock]
## game.send({type = "merge", from = Vector2i(1, 1), to = Vector2i(2, 1)})
## [/codeblock]
func send(command: Dictionary) -> WellspringResult:
	return await _outbox.deliver(_game.send.bind(command))


## Starts the game again with only what is permanent. It works even if [method open] failed with
## [code]save-unusable[/code].
func reset() -> WellspringResult:
	return await _outbox.deliver(_game.reset)


## Returns how much of a resource the player has now, or how many of a piece are on the board. A
## debt is negative.
func amount(id: String) -> WellspringAmount:
	return _game.mirror.preview().amount(id, now())


## Returns whether the player's amounts cover the [code]costs[/code] of a deal.
func can_pay(costs: Dictionary) -> bool:
	return _game.mirror.preview().can_pay(costs, now())


## Returns the seconds that a timer has [code]left[/code] and that it [code]lasts[/code], or nothing
## if it is not running.
func timer(id: String) -> Dictionary[String, float]:
	return _game.mirror.forecast.timer_at(id, now())


## Returns the server's time in Unix milliseconds, once a reply has come.
func now() -> int:
	return _timeline.server_ms()


## Has every reply price the first 50 of these, each of which has an [code]action[/code] and its
## [code]times[/code]. The list replaces the last one.
func watch_quotes(requests: Array) -> void:
	_game.watch_quotes(requests)


## Returns a watched price as of the last reply, or nothing until a reply has had it. [param times]
## is a whole number or [code]"max"[/code].
func quote(action: String, times: Variant = 1) -> Dictionary:
	return _game.mirror.quotes.find(action, times)


## Fetches a leaderboard, to show it. Scores are posted and prizes are paid without this call.
func get_leaderboard(board: String) -> WellspringResult:
	return await _outbox.deliver(_game.get_leaderboard.bind(board))


## Has a purchase granted, once however often it is presented. [param store] is
## [code]"apple"[/code] or [code]"google"[/code]. Finish the purchase with its store only if the
## result is [member WellspringResult.ok] and the value's [code]shouldFinish[/code] is true. Show
## the goods from [signal noticed].
func redeem(store: String, proof: String) -> WellspringResult:
	return await _outbox.deliver(_game.redeem.bind(store, proof))


## Looks now, and five more times in the next half minute, until a notice comes. Call it after a
## rewarded ad or a Stripe page, which tell the server and not the game.
func expect_notice() -> void:
	_game.expect_notice()


## Returns the page where this player can pay for one of [member products], or nothing if Stripe
## does not sell it.
func stripe_url(product: Dictionary) -> String:
	var link: String = product.get("stripeUrl", "")
	# A payment that named nobody would have to be delivered by hand.
	if link.is_empty() or account.player_id.is_empty():
		return ""
	var page := link.get_slice("#", 0)
	var path := page.get_slice("?", 0)
	var query := PackedStringArray()
	for parameter: String in page.substr(path.length() + 1).split("&", false):
		if parameter.get_slice("=", 0) != "client_reference_id":
			query.append(parameter)
	query.append("client_reference_id=" + account.player_id)
	return path + "?" + "&".join(query) + link.substr(page.length())


func _set_up() -> _Outbox:
	# The server's time goes on while the scene tree is paused.
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = _PROCESS_PRIORITY
	set_process_internal(true)
	_queue.starting.connect(_read_settings, CONNECT_ONE_SHOT)
	var outbox := _Outbox.new()
	outbox.called.connect(_expect_frame)
	outbox.forward(_game.changed, changed)
	outbox.forward(_game.catalogue_changed, catalogue_changed)
	outbox.forward(_game.came_back, came_back)
	outbox.forward(_game.found, found)
	outbox.forward(_game.noticed, noticed)
	outbox.forward(_game.stopped, stopped)
	outbox.forward(_retrier.changed, connection_changed)
	outbox.forward(_session_file.failed, storage_failed)
	return outbox


func _read_settings() -> void:
	var address := url.strip_edges().rstrip("/")
	var project_version: String = ProjectSettings.get_setting("application/config/version", "")
	var version := client_version if client_version else project_version
	_api.configure(address, version, timeout if timeout > 0.0 else _USUAL_TIMEOUT)
	var path := session_path if session_path else "user://wellspring/" + address.md5_text()
	_session_file.path = path
	_sighting_file.path = path + ".seen"


func _on_offer(section: String) -> Array[Dictionary]:
	var offers: Dictionary = view.get(section, {})
	var listings: Array[Dictionary] = []
	for listing: Dictionary in catalogue.get(section, []):
		if listing.id in offers:
			listings.append(listing.merged(offers[listing.id]))
	return listings


# Outside the tree there are no frames to end a call. The node has one frame in which to be added.
func _expect_frame() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree and not tree.process_frame.is_connected(_close_if_outside):
		tree.process_frame.connect(_close_if_outside, CONNECT_DEFERRED | CONNECT_ONE_SHOT)


func _close_if_outside() -> void:
	if not is_inside_tree():
		_close()


func _advance() -> void:
	_game.advance()
	_retrier.advance()
	_queue.advance()
	_api.poll()


# There may never be another frame, so this holds on to the present one while requests are moving.
func _part() -> void:
	_session_file.catch_up()
	_game.pause()
	_retrier.hurry()
	_advance()
	# A browser makes no progress with a request until it has its thread back.
	var deadline := Time.get_ticks_msec() + (0 if OS.has_feature("web") else _PARTING_MS)
	while _api.is_busy() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		_advance()
	_game.save()


func _close() -> void:
	_game.close()
	_retrier.cancel()
	_api.cancel()
	# The scene may be half gone, so it gets no signals. But nothing is left awaiting for ever.
	_outbox.drop_signals()
	_outbox.flush()
