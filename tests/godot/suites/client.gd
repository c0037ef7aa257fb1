extends "../suite.gd"
## The node, in a real scene tree and mostly on the real clock.

const FakeClock := preload("../fake_clock.gd")

const DIG := {type = "do", action = "dig"}

var _silent_server := TCPServer.new()


func test_the_real_clock_runs_through_a_paused_tree_and_scaled_time() -> void:
	paused = true
	Engine.time_scale = 0.001
	var game := await opened()
	var began := Time.get_ticks_msec()
	var before := game.amount("ore")
	var end := Time.get_ticks_msec() + 200
	await until(func() -> bool: return Time.get_ticks_msec() >= end)
	var gain := game.amount("ore").minus(before).to_float()
	check(gain >= 200 and gain <= Time.get_ticks_msec() - began, true)
	check(absf(game.now() - Time.get_unix_time_from_system() * 1000.0) < 2000.0, true)
	# A move is held for a second, so only the clock can send it.
	check((await game.send({type = "move", from = Vector2i.ZERO, to = Vector2i(2, 0)})).error, "")
	check(game.view.board.pieces[0].x, 2)


func test_the_commands_of_one_frame_are_one_write() -> void:
	var game := await opened()
	var changes: Array[bool] = []
	game.changed.connect(changes.append.bind(true))
	var version: int = game._game._last_reply.version
	for _tap: int in 9:
		game.send(DIG)
	check((await game.send(DIG)).value, {"times": "1", "gave": {"coins": "1"}})
	check([str(game.amount("coins")), game._game._last_reply.version], ["10", version + 1])
	check(changes.size() <= 2, true)


func test_losing_focus_sends_what_is_waiting() -> void:
	var game := await _with_a_held_command()
	game.clock = _stopped_clock()
	root.propagate_notification(Node.NOTIFICATION_APPLICATION_FOCUS_OUT)
	await until(func() -> bool: return game.is_saved)


func test_a_phones_pause_saves_without_another_frame() -> void:
	var game := await _with_a_held_command()
	root.propagate_notification(Node.NOTIFICATION_APPLICATION_PAUSED)
	check(game.is_saved, true)


func test_freeing_the_node_saves_what_is_waiting() -> void:
	var game := await _with_a_held_command()
	var last := begin(game.send.bind(DIG))
	game.free()
	check(last[0].error, "")
	check(str((await opened()).amount("coins")), "3")


func test_freeing_the_node_ends_a_request_that_gets_no_answer() -> void:
	var game := launch(_silent_url())
	var calls := [begin(game.open), begin(game.send.bind(DIG)), begin(game.account.get_data)]
	await until(_silent_server.is_connection_available)
	var began := Time.get_ticks_msec()
	game.free()
	check(Time.get_ticks_msec() - began < 3000, true)
	for results: Array in calls:
		check(results[0].error, "game-closed")


func test_freeing_the_node_ends_a_wait_to_retry() -> void:
	var game := launch(_silent_url())
	_silent_server.stop()
	game.clock = _stopped_clock()
	var opening := begin(game.open)
	await game.connection_changed
	check(game.is_retrying, true)
	game.queue_free()
	await frames(2)
	check(opening[0].error, "game-closed")


func test_freeing_a_node_that_never_entered_the_tree_ends_its_calls() -> void:
	var game := WellspringClient.new()
	var opening := begin(game.open)
	game.free()
	check(opening[0].error, "game-closed")


func test_quitting_cuts_short_a_wait_to_retry() -> void:
	var game := await opened()
	game.clock = _stopped_clock()
	var command := begin(game.send.bind(DIG))
	await until(func() -> bool: return game._api.is_busy())
	game._api.cancel()
	check(game.is_retrying, true)
	game.free()
	check([command[0].error, str((await opened()).amount("coins"))], ["", "1"])


func test_an_attempt_times_out() -> void:
	var game := launch(_silent_url())
	var clock := _stopped_clock()
	game.clock = clock
	game.open()
	await until(_silent_server.is_connection_available)
	clock.advance(14_999)
	await frames(2)
	check(game.is_retrying, false)
	clock.advance(1)
	await frames(2)
	check(game.is_retrying, true)


func test_a_listener_can_remove_the_node_and_it_can_come_back() -> void:
	var game := await opened()
	game.changed.connect(root.remove_child.bind(game), CONNECT_ONE_SHOT)
	check((await game.send(DIG)).error, "")
	await process_frame
	root.add_child(game)
	check((await game.send(DIG)).error, "game-closed")
	await game.open()
	check(str(game.amount("coins")), "1")


func test_data_comes_back_as_it_went() -> void:
	var game := await opened()
	var text := 'a "b" \\v \\\u000b \u0001\n[b]é🐑'
	var data := {"count": 9007199254740992, "list": [1, null, true], "share": 0.1, "text": text}
	check((await game.account.set_data(data, 0)).error, "")
	check((await game.account.get_data()).value, {"data": data, "version": 1})
	for bad: Variant in [Color.RED, NAN, [root]]:
		check((await game.account.set_data(bad, 1)).error, "malformed-request")
	check((await game.account.set_data("x".repeat(20_000), 1)).error, "body-too-large")


func test_a_command_of_any_shape_gets_its_own_verdict() -> void:
	var game := await opened()
	var malformed: Array[Dictionary] = [
		{},
		{type = 7},
		{type = "do", action = "dig", times = []},
		{type = "do", action = "dig", times = NAN},
		{type = "move", from = "here", to = {x = 0.5, y = 0}},
		{type = "tap", at = Vector2.ZERO},
		{type = "buy", piece = null},
	]
	var calls := malformed.map(func(each: Dictionary) -> Array: return begin(game.send.bind(each)))
	for times: Variant in [2.0, "2", WellspringAmount.of(2)]:
		check((await game.send({type = "do", action = "dig", times = times})).value.times, "2")
	for results: Array in calls:
		check(results[0].error, "malformed-request")


func test_a_malformed_quote_spoils_no_request() -> void:
	var game := await opened()
	expect_error('"dig" cannot be quoted "1.5" times.')
	game.watch_quotes([{action = "dig", times = 1.5}, {action = "dig", times = 10.0}])
	await game.look()
	check(game.quote("dig", "10").gives, {"coins": "10"})


func test_no_more_than_three_thousand_commands_wait() -> void:
	var game := await opened()
	for _tap: int in 3000:
		game.send(DIG)
	check(str(game.amount("coins")), "3000")
	check((await game.send(DIG)).error, "too-many-waiting")
	await game.look()
	check([game.is_saved, str(game.amount("coins"))], [true, "3000"])


func test_an_amount_is_worked_out_once_for_each_moment() -> void:
	var game := await opened()
	var clock := _stopped_clock()
	game.clock = clock
	clock.advance(10)
	var ore := game.amount("ore")
	check(is_same(game.amount("ore"), ore), true)
	clock.advance(1)
	check(str(game.amount("ore").minus(ore)), "1")


func test_timers_count_down_between_replies() -> void:
	var game := launch()
	var clock := _stopped_clock()
	game.clock = clock
	await game.open()
	await game.send({type = "do", action = "wind"})
	var pulse := game.timer("pulse").left
	clock.advance(6000)
	check([game.timer("spring").left, game.timer("spring").lasts], [4.0, 10.0])
	check(game.timer("pulse").left, pulse)
	clock.advance(4000)
	check(game.timer("spring").is_empty(), true)


func test_products_and_ads_are_those_on_offer() -> void:
	var game := launch()
	check([game.products.size(), game.stripe_url({"stripeUrl": "https://example.com"})], [0, ""])
	await game.open()
	var naming := "client_reference_id=" + game.account.player_id
	check(game.stripe_url(game.products[0]), "https://example.com/bag?locale=fr&%s#top" % naming)
	check(game.stripe_url(game.products[1]), "")
	check([game.ads[0].id, game.ads[0].left], ["clip", "2"])
	check((await game.redeem("pretend", "lamp:1")).value.shouldFinish, true)
	check([game.products.size(), game.products[0].gives], [1, {"gems": "100"}])


func test_a_stripe_link_names_this_player_alone() -> void:
	var game := await opened()
	var links: Dictionary[String, String] = {
		"": "?%s",
		"?": "?%s",
		"#a?b": "?%s#a?b",
		"?client_reference_id=other": "?%s",
		"?a=1&client_reference_id=other&b=?#top": "?a=1&b=?&%s#top",
	}
	var naming := "client_reference_id=" + game.account.player_id
	for ending: String in links:
		var link := game.stripe_url({"stripeUrl": "https://example.com/bag" + ending})
		check(link, "https://example.com/bag" + links[ending] % naming)


func _with_a_held_command() -> WellspringClient:
	var game := await opened()
	# An action's first use goes at once.
	await game.send(DIG)
	game.send(DIG)
	await frames(10)
	check(game.is_saved, false)
	return game


func _stopped_clock() -> FakeClock:
	var clock := FakeClock.new()
	clock.monotonic = Time.get_ticks_msec()
	return clock


# It takes connections, and answers none.
func _silent_url() -> String:
	_silent_server.stop()
	_silent_server.listen(0, "127.0.0.1")
	return "http://127.0.0.1:%d" % _silent_server.get_local_port()
