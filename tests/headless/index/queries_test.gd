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


func test_every_hit_comes_in_one_batch() -> void:
	for s in spaces:
		var index = s.row(5)
		var all = index.raycast_all(s.at(10, 0), s.at(1, 0), 35.0)
		check_equal([all.rays, all.ids, all.distances], [[0, 0, 0], [1, 2, 3], [9, 19, 29]])
		check_equal([all.exit_distances, all.positions[2], all.normals[2]], [[11, 21, 31], s.at(39, 0), s.at(-1, 0)])
		var from := [s.at(10, 0), s.at(0, 9), s.at(60, 1.5)]
		var to := [s.at(99, 0), s.at(99, 9), s.at(0, 1.5)]
		var pierced = index.pierce_many(from, to, 2, 1, 1.0)
		check_equal([pierced.rays, pierced.ids], [[0, 0, 2, 2], [0, 1, 4, 3]])
		check_equal(index.pierce_many(from, to, 0).ids, range(5))
		check_equal(index.raycast_many(from, to).exit_distances, [1])


func test_a_line_of_sight_leaves_out_the_one_who_looks() -> void:
	for s in spaces:
		var seen = s.row(3).raycast_from_many([0, 2, 1], [s.at(99, 0), s.at(99, 0), s.at(0, 0)])
		check_equal([seen.rays, seen.ids, seen.distances], [[0, 2], [1, 0], [9, 9]])


func test_a_ray_on_bounds_hits_boxes_that_hold_no_hit() -> void:
	for s in spaces:
		var index = s.new_index()
		index.set_balls([s.at(20, 0), s.at(10, 0), s.at(0, 0)], [5.0, 1.0, 1.0])
		index.add_capsule(s.at(30, 4), s.at(40, 14), 1.0)
		var hits: Array = s.drain(index.iter_ray_bounds(s.at(0, 0), s.at(1, 0)))
		var summary := func(hit): return [hit.id, hit.distance, hit.exit_distance]
		check_equal(hits.map(summary), [[2, 0, 1], [1, 9, 11], [0, 15, 25]])
		check_equal(s.drain(index.iter_ray_bounds(s.at(40, 0), s.at(0, 1), 4.0)).map(summary), [[3, 3, 15]])


func test_a_cone_finds_centres() -> void:
	for s in spaces:
		var index = s.new_index()
		index.sorted = true
		index.set_balls([s.at(5, 5), s.at(5, 5.1), s.at(10, 0), s.at(10.1, 0), s.at(-1, 0), s.at(0, 0)], [3.0])
		check_equal(index.query_cone(s.at(0, 0), s.at(2, 0), PI / 4, 10.0), [0, 2, 5])
		check_equal(index.query_cone(s.at(0, 0), s.at(2, 0), PI, INF), range(6))
		var batch = index.query_cone_many([s.at(0, 0), s.at(5, 0)], [s.at(-1, 0), s.at(0, 1)], 0.1, 20.0)
		check_equal([batch.offsets, batch.ids], [[0, 2, 4], [4, 5, 0, 1]])


func test_a_frustum_finds_what_the_camera_sees() -> void:
	var camera := Camera3D.new()
	add_child(camera)
	camera.far = 40.0
	camera.look_at_from_position(Vector3(3, 4, 5), Vector3(20, 0, -9))
	var points: PackedVector3Array = spaces[1].random_points(2000, 50.0)
	var index := SpatialIndex3D.new()
	index.sorted = true
	index.set_balls(points, [0.0])
	var seen := range(2000).filter(func(id): return camera.is_position_in_frustum(points[id]))
	check(seen.size() > 20)
	check_equal(index.query_planes(camera.get_frustum()), seen)
	check_equal([index.query_planes([]).size(), index.query_planes(camera.get_frustum(), 2)], [2000, []])


func test_sorted_results_come_by_id() -> void:
	for s in spaces:
		var index = s.new_index()
		index.add_balls(s.random_points(200, 20.0), [2.0])
		index.remove_many(range(0, 200, 3))
		index.add_balls(s.random_points(50, 20.0), [2.0])
		var ids: Array = s.sorted(index.get_ids())
		check(not index.sorted and Array(index.query_ball(s.at(0, 0), INF)) != ids)
		index.sorted = true
		var everywhere = s.box(-99, -99, 200, 200).grow(99.0)
		check_equal([index.get_ids(), index.query_ball(s.at(0, 0), INF), index.query_box(everywhere)], [ids, ids, ids])
		check_equal([s.drain(index.iter_ball(s.at(0, 0), INF)), s.drain(index.iter_box(everywhere))], [ids, ids])
		check_equal(index.query_ball_many([s.at(0, 0), s.at(1, 1)], 99.0).ids, ids + ids)
		var pairs: PackedInt64Array = index.overlapping_pairs()
		var rows := range(0, pairs.size(), 2).map(func(i): return [pairs[i], pairs[i + 1]])
		check(rows.size() > 20 and rows == s.sorted(rows.duplicate()))
