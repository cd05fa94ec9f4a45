extends TestCase
## What each query answers. The geometry itself is compared with brute force in the Rust tests.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


func test_arrays_iterators_and_batches_agree_with_brute_force() -> void:
	for s in spaces:
		var index = s.new_index()
		var centers = s.random_points(500, 50.0)
		var points = s.random_points(20, 50.0)
		index.set_balls(centers, [3.0])
		var batch: NeighborBatch = index.query_ball_many(points, 20.0)
		check_equal([batch.offsets.size(), batch.offsets[-1]], [21, batch.ids.size()])
		for i in points.size():
			var point = points[i]
			var found = index.query_ball(point, 20.0)
			check_equal(s.sorted(found), range(500).filter(func(id): return centers[id].distance_to(point) <= 23.0))
			check_equal(s.drain(index.iter_ball(point, 20.0)), found)
			check_equal(batch.ids.slice(batch.offsets[i], batch.offsets[i + 1]), found)
			var area = s.box(point.x, point.y, 30, 30)
			check_equal(s.drain(index.iter_box(area)), index.query_box(area))
			var nearest = index.query_nearest(point, 500, 20.0)
			check_equal([s.sorted(nearest), s.drain(index.iter_nearest(point, 20.0))], [s.sorted(found), nearest])
			var distances := Array(nearest).map(func(id): return maxf(centers[id].distance_to(point), 3.0))
			check_equal(distances, s.sorted(distances))


func test_nearest_is_by_surface_then_by_id() -> void:
	for s in spaces:
		var index = s.new_index()
		index.set_balls([s.at(3, 0), s.at(50, 0), s.at(0, 0), s.at(-3, 0)], [1.0, 49.0, 1.0, 1.0])
		check_equal([index.query_nearest(s.at(0, 0), 9), index.query_nearest(s.at(0, 0), 0)], [[2, 1, 0, 3], []])
		check_equal(index.nearest_many([s.at(-5, 0), s.at(-50, 0)], 10.0), [3, -1])


func test_a_hit_describes_the_contact_and_may_be_kept() -> void:
	for s in spaces:
		var index = s.new_index()
		var id: int = index.add_ball(s.at(10, 3), 5.0)
		index.set_data(id, {"name": "target"})
		var hit = index.raycast(s.at(0, 0), s.at(25, 0))
		check(
			index.raycast(s.at(0, 0), s.at(1, 0), 6.0) != null and index.raycast(s.at(0, 0), s.at(1, 0), 5.99) == null
		)
		index.clear()
		check_equal([hit.id, hit.data.name, hit.distance, hit.exit_distance], [id, "target", 6.0, 14.0])
		check_near([hit.position, hit.normal], [s.at(6, 0), s.at(-0.8, -0.6)], 1e-6)


func test_a_swept_ball_meets_a_box_at_its_rounded_corner() -> void:
	for s in spaces:
		var index = s.new_index()
		index.add_box(s.box(10, 3, 4, 4))
		var hit = index.raycast(s.at(0, 0), s.at(1, 0), INF, 1, 5.0)
		check_near([hit.distance, hit.exit_distance], [6.0, 18.0], 1e-6)
		check_near([hit.position, hit.normal], [s.at(10, 3), s.at(-0.8, -0.6)], 1e-6)
		check_equal(index.raycast(s.at(0, 5), s.at(1, -1), INF, 1, 5.0), null)


func test_an_object_that_the_ray_starts_in_is_passed_over_unless_asked_for() -> void:
	for s in spaces:
		var index = s.row(2)
		check_equal(s.hit_ids(index.iter_ray(s.at(10, 0), s.at(1, 0))), [1])
		check_equal(s.hit_ids(index.iter_ray(s.at(8, 0), s.at(1, 0), INF, 1, 2.0)), [1])
		var hit = index.raycast(s.at(10, 0), s.at(1, 0), INF, 1, 0.0, true)
		check_equal([hit.id, hit.distance, hit.exit_distance], [0, 0.0, 1.0])
		check_equal([hit.position, hit.normal], [s.at(10, 0), s.at(0, 0)])


func test_raycast_many_lists_the_segments_that_hit() -> void:
	for s in spaces:
		var index = s.row(2)
		var from := [s.at(0, 0), s.at(0, 0), s.at(20, 0), s.at(10, 0), s.at(0, 5), s.at(0, 2)]
		var to := [s.at(8, 0), s.at(9, 0), s.at(25, 0), s.at(10, 0), s.at(0, 5), s.at(30, 2)]
		var batch = index.raycast_many(from, to)
		check_equal([batch.rays, batch.ids, batch.distances], [[1, 2, 3], [0, 1, 0], [9.0, 0.0, 0.0]])
		check_equal(batch.positions, [s.at(9, 0), s.at(20, 0), s.at(10, 0)])
		check_equal(batch.normals, [s.at(-1, 0), s.at(0, 0), s.at(0, 0)])
		check_equal(index.raycast_many(from, to, 1, 1.0, false).rays, [0, 1, 5])
		check_equal([index.raycast_many(from, to, 2).ids, index.raycast_many([], []).ids], [[], []])


func test_neighbors_leave_out_the_object_itself() -> void:
	for s in spaces:
		var index = s.row(5)
		index.set_layers(4, 2)
		var batch: NeighborBatch = index.neighbors_many([2, 0], 19.0)
		check_equal([batch.offsets, batch.ids], [[0, 4, 6], [1, 3, 0, 4, 1, 2]])
		batch = index.neighbors_many([3, 4], 19.0, 2, 1)
		check_equal([batch.offsets, batch.ids], [[0, 2, 4], [2, 1, 3, 2]])


func test_pairs_come_once_with_the_first_mask_first() -> void:
	for s in spaces:
		var index = s.new_index()
		var enemy: int = index.add_ball(s.at(0, 0), 1.0, 2)
		var bullet: int = index.add_ball(s.at(2, 0), 1.0, 1)
		var wall: int = index.add_box(s.box(3, -1, 5, 5), 4)
		check_equal([index.overlapping_pairs(1, 2), index.overlapping_pairs(4, 3)], [[bullet, enemy], [wall, bullet]])
		check_equal(s.sorted(index.overlapping_pairs()), [enemy, bullet, bullet, wall])


func test_separation_shares_overlaps_between_listed_balls() -> void:
	for s in spaces:
		var index = s.new_index()
		index.set_balls([s.at(0, 0), s.at(3, 0), s.at(50, 0), s.at(50, 0)], [2.0])
		index.add_box(s.box(-9, -9, 10, 8), 2)
		check_near(index.separation([0, 1], 1), [s.at(-0.5, 0), s.at(0.5, 0)], 1e-6)
		check_near(index.separation([0]), [s.at(-1, 1)], 1e-6)
		var parted = index.separation([2, 3])
		check_near([parted[0].length(), parted[0] + parted[1]], [2.0, s.at(0, 0)], 1e-6)
		check_equal(index.separation([3, 2]), [parted[1], parted[0]])
