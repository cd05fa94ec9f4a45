extends TestCase
## What a `for` loop may do while it runs.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


func test_the_three_jobs_are_short_typed_loops() -> void:
	var index := SpatialIndex2D.new()
	index.set_balls([Vector2(10, 0), Vector2(20, 0), Vector2(30, 0)], [3.0])
	var touched: Array[int] = []
	for id: int in index.iter_ball(Vector2(18, 4), 2.0):
		touched.append(id)
	var first := index.raycast(Vector2.ZERO, Vector2.RIGHT)
	var energy := 10.0
	for hit: RayHit2D in index.iter_ray(Vector2.ZERO, Vector2.RIGHT):
		energy -= hit.exit_distance - hit.distance
		if energy <= 0.0:
			break
	check_equal([touched, first.distance, energy], [[1], 7.0, -2.0])


func test_a_loop_may_remove_add_move_nest_and_drop_the_index() -> void:
	for s in spaces:
		var index = s.row(100)
		var seen := []
		for hit in index.iter_ray(s.at(0, 0), s.at(1, 0)):
			seen.append(hit.id)
			if hit.id == 90:
				index = null
			if index == null:
				continue
			check(index.remove(hit.id) and index.remove(hit.id + 1))
			var added: int = index.add_ball(s.at(hit.distance - 5.0, 0), 1.0)
			index.move(added, s.at(hit.distance, 50))
			check_equal(s.drain(index.iter_ball(s.at(hit.distance, 50), 1.0)), [added])
		check_equal(seen, range(0, 90, 2) + range(90, 100))


func test_an_object_that_moves_ahead_is_not_yielded_again() -> void:
	for s in spaces:
		var index = s.row(100)
		var seen := []
		for id in index.iter_nearest(s.at(0, 0)):
			seen.append(id)
			index.move(id, index.get_center(id) + s.at(505, 0))
		check_equal(seen, range(100))


func test_a_loop_that_keeps_adding_ends() -> void:
	for s in spaces:
		var index = s.row(100)
		for id in index.iter_box(s.box(0, -1, 2000, 2)):
			index.add_ball(index.get_center(id), 1.0)
		check_equal(index.size(), 200)


func test_set_balls_and_clear_end_running_loops() -> void:
	for s in spaces:
		for end in [func(i): i.set_balls(i.get_centers(i.get_ids()), [1.0]), func(i): i.clear()]:
			var index = s.row(100)
			var steps := 0
			for id in index.iter_ball(s.at(0, 0), 5000.0):
				steps += 1
				end.call(index)
			check_equal(steps, 1)


func test_loops_over_one_iterator_nest_and_each_sees_the_present() -> void:
	for s in spaces:
		var index = s.row(3)
		var hits = index.iter_ray(s.at(0, 0), s.at(1, 0))
		var visited := []
		for outer in hits:
			for inner in hits:
				visited.append(outer.id * 10 + inner.id)
				if inner.id == outer.id:
					break
		check_equal(visited, [0, 10, 11, 20, 21, 22])
		index.remove(1)
		check_equal(s.hit_ids(hits), [0, 2])


func test_a_loop_may_wait_between_steps() -> void:
	var s = spaces[0]
	var index = s.row(20)
	var seen := []
	for id in index.iter_nearest(s.at(0, 0)):
		seen.append(id)
		await frames(1)
		index.remove(id + 1)
	check_equal(seen, range(0, 20, 2))


func test_stepping_an_iterator_by_hand_with_no_state_is_harmless() -> void:
	var iterator = spaces[0].row(3).iter_nearest(Vector2.ZERO)
	check_equal([iterator._iter_init([]), iterator._iter_next([[1, "x"]])], [false, false])
