extends TestCase
## Inputs that other spatial indexes have got wrong.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


func test_balls_at_one_point_or_on_one_line_are_all_found_once() -> void:
	for s in spaces:
		var index = s.new_index()
		for i in 10_000:
			index.add_ball(s.at(1, 1), 0.5)
		check_equal(s.sorted(index.query_ball(s.at(1, 1), 0.0)), range(10_000))
		check_equal(s.drain(index.iter_nearest(s.at(0, 0))), range(10_000))
		index.set_balls(index.get_centers(index.get_ids()), [0.5])
		check_equal(s.sorted(s.drain(index.iter_ball(s.at(1, 1), 0.0))), range(10_000))
		index.set_balls(range(33).map(func(i): return s.at(5, i)), [0.25])
		check_equal(s.sorted(index.query_box(s.box(5, 0, 0, 32))), range(33))
		check_equal(s.hit_ids(index.iter_ray(s.at(5, -1), s.at(0, 1))), range(33))


func test_a_centre_that_is_not_finite_is_refused_and_harms_nothing() -> void:
	for s in spaces:
		var index = s.row(3)
		for bad in [s.at(NAN, 0), s.at(0, INF), s.at(-INF, 0)]:
			expect_error(s.index_class + ".add_ball: center is (")
			check_equal(index.add_ball(bad, 1.0), -1)
			expect_error(".move: center is (")
			index.move(0, bad)
			expect_error(".add_balls: centers[1] is (")
			check_equal(index.add_balls([s.at(0, 0), bad], [1.0]), [])
			expect_error(".set_balls: centers[1] is (")
			index.set_balls([s.at(0, 0), bad], [1.0])
			expect_error(".move_all: centers[1] is (")
			index.move_all([s.at(0, 0), bad])
			expect_error(".move_many: centers[1] is (")
			index.move_many([0, 1], [s.at(0, 0), bad])
		check_equal(index.get_centers(index.get_ids()), [s.at(10, 0), s.at(20, 0), s.at(30, 0)])
		check_equal(index.query_nearest(s.at(0, 0), 9), [0, 1, 2])


func test_far_outliers_leave_ordinary_queries_exact() -> void:
	for s in spaces:
		var index = s.new_index()
		var centers = s.random_points(1000, 100.0) + s.pack([s.at(1e23, 0), s.at(0, 3e38)])
		index.set_balls(centers, [2.0])
		for point in s.random_points(20, 100.0):
			var expected := range(1000).filter(func(i): return centers[i].distance_to(point) <= 32.0)
			check_equal(s.sorted(index.query_ball(point, 30.0)), expected)
		check_equal(index.query_ball(s.at(0, 3e38), 1.0), [1001])
		check_equal(index.query_nearest(s.at(0, 0), 2000).slice(-2), [1000, 1001])
		check_equal(index.raycast(s.at(1000, 0), s.at(1, 0)).id, 1000)


func test_rays_along_the_sides_of_a_box_hit_it() -> void:
	for s in spaces:
		var index = s.new_index()
		index.add_box(s.box(0, 0, 1, 1))
		for origin in [s.at(-1, 0), s.at(-1, 1)]:
			for direction in [s.at(1, 0), -s.at(-1, 0)]:
				var hit = index.raycast(origin, direction)
				check_equal([hit.distance, hit.exit_distance, hit.normal], [1.0, 2.0, s.at(-1, 0)])


func test_hits_are_ordered_by_the_ball_and_not_by_its_box() -> void:
	for s in spaces:
		var index = s.new_index()
		var a: int = index.add_ball(s.at(10, 4.9), 5.0)
		var b: int = index.add_ball(s.at(8, 0), 1.0)
		var hits: Array = s.drain(index.iter_ray(s.at(0, 0), s.at(1, 0)))
		check_near(hits.map(func(hit): return [hit.id, hit.distance]), [[b, 7.0], [a, 9.005]], 1e-3)


func test_a_small_far_ball_is_hit_and_missed() -> void:
	for s in spaces:
		var index = s.new_index()
		index.add_ball(s.at(0, 0), 0.1)
		check_near(index.raycast(s.at(-1e7, 0.095), s.at(1, 0)).position, s.at(-0.031225, 0.095), 1e-5)
		check_equal(index.raycast(s.at(-1e7, 0.105), s.at(1, 0)), null)


func test_a_zero_or_nan_direction_gives_one_error_and_no_hits() -> void:
	for s in spaces:
		var index = s.row(3)
		for direction in [s.at(0, 0), s.at(NAN, 1)]:
			expect_error(".iter_ray: direction is (")
			check_equal(s.drain(index.iter_ray(s.at(0, 0), direction)), [])
			expect_error(".raycast: direction is (")
			check_equal(index.raycast(s.at(0, 0), direction), null)


func test_one_object_is_found_under_thousands_on_another_layer() -> void:
	for s in spaces:
		var index = s.new_index()
		var one: int = index.add_ball(s.at(0, 0), 1.0, 1)
		index.add_balls(s.random_points(3000, 0.5), [1.0], 2)
		check_equal([index.query_ball(s.at(0, 0), 1.0, 1), index.query_ball(s.at(0, 0), 1.0).size()], [[one], 3001])
		check_equal(index.raycast(s.at(-9, 0), s.at(1, 0), INF, 1).id, one)


func test_touching_counts() -> void:
	for s in spaces:
		var index = s.new_index()
		var id: int = index.add_ball(s.at(3, 4), 0.0)
		check_equal([index.query_ball(s.at(3, 4), 0.0), index.query_ball(s.at(0, 0), 5.0)], [[id], [id]])
		check_equal([index.query_nearest(s.at(0, 0), 1, 5.0), index.query_ball(s.at(0, 0), 4.999999)], [[id], []])


func test_fill_empty_and_refill_at_small_sizes() -> void:
	for s in spaces:
		var index = s.new_index()
		for count in [0, 1, 2, 500, 2, 1, 0]:
			var ids := range(count).map(func(i): return index.add_ball(s.at(i + 1, 0), 0.5))
			check_equal(index.query_nearest(s.at(0, 0), 1000), ids)
			check_equal(s.hit_ids(index.iter_ray(s.at(0, 0), s.at(1, 0))), ids)
			check_equal(index.overlapping_pairs().size(), 2 * maxi(count - 1, 0))
			check(ids.all(index.remove))
			check_equal([index.query_ball(s.at(0, 0), INF), index.raycast(s.at(0, 0), s.at(1, 0))], [[], null])
