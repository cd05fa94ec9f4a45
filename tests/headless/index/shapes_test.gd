extends TestCase
## Capsules, turned boxes and the engine's shapes. The geometry itself is compared with parry's in the Rust tests.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


func test_each_shape_reads_back_and_is_found_only_where_it_is() -> void:
	for s in spaces:
		var index = s.new_index()
		var capsule: int = index.add_capsule(s.at(0, 0), s.at(10, 10), 1.0)
		var wall: int = index.add_oriented_box(s.pose(PI / 4, 25, 5), s.at(14, 2, 2), 2)
		var wedge: int = index.add_convex([s.at(42, 0), s.at(51, 0), s.at(51, 9)], 0.5, 4)
		var ids := [capsule, wall, wedge]
		check_equal(index.get_centers(ids), [s.at(5, 5), s.at(25, 5), s.at(48, 3)])
		check_equal([ids.map(index.get_radius), ids.map(index.get_layers)], [[1, 0, 0.5], [1, 2, 4]])
		check_equal(index.get_box(capsule), s.box(-1, -1, 12, 12))
		check_equal([index.get_transform(capsule), index.get_transform(wall)], [s.pose(0, 5, 5), s.pose(PI / 4, 25, 5)])
		for id in ids:
			var center = index.get_center(id)
			check_equal([index.query_ball(center, 0.0), index.query_ball(center + s.at(-4, 4), 1.0)], [[id], []])
		var hit = index.raycast(s.at(15, 5), s.at(1, 0))
		check_near([hit.id, hit.distance, hit.normal], [wall, 10 - sqrt(2), s.at(-1, 1).normalized()], 1e-5)
		check_equal(index.query_nearest(s.at(40, 0), 3), [wedge, wall, capsule])


func test_every_shape_moves_and_turns() -> void:
	for s in spaces:
		var index = s.new_index()
		var ids := [
			index.add_capsule(s.at(-5, 0), s.at(5, 0), 1.0),
			index.add_oriented_box(s.pose(0, 0, 0), s.at(12, 2, 2)),
			index.add_convex([s.at(-6, 0), s.at(0, 1), s.at(6, 0), s.at(0, -1)]),
			index.add_box(s.box(-6, -1, 12, 2)),
		]
		index.sorted = true
		index.move_all(ids.map(func(id): return s.at(0, 100 * id)))
		index.move_many(ids, ids.map(func(_id): return s.at(50, 0)))
		check_equal([index.query_ball(s.at(55.9, 0), 0.0), index.overlapping_pairs().size()], [ids, 12])
		for id in ids:
			index.set_transform(id, s.pose(PI / 2, 0, 0))
			index.move(id, s.at(0, 20))
			check_equal(index.get_transform(id), s.pose(PI / 2, 0, 20))
		check_equal([index.query_ball(s.at(0, 25.9), 0.0), index.query_ball(s.at(3, 20), 1.0)], [ids, []])
		index.set_radius(ids[0], 2.0)
		index.set_radius(ids[1], 2.0)
		check_equal([index.query_ball(s.at(3, 20), 1.1), index.query_ball(s.at(0, 26.9), 0.0)], [[0, 1], [0]])


func test_the_engines_shapes_keep_their_sizes() -> void:
	for s in spaces:
		var corners = s.pack([s.at(-3, -1), s.at(3, -1), s.at(0, 4)])
		var reaches := {
			s.block(6, 8): [3, 4],
			s.shape("CircleShape2D", "SphereShape3D", {"radius": 3.0}): [3, 3],
			s.shape("CapsuleShape2D", "CapsuleShape3D", {"radius": 3.0, "height": 8.0}): [3, 4],
			s.shape("ConvexPolygonShape2D", "ConvexPolygonShape3D", {"points": corners}): [2.4, 4],
		}
		if s.is_3d:
			reaches[s.shape("", "CylinderShape3D", {"radius": 3.0, "height": 8.0})] = [3, 4]
		else:
			reaches[s.shape("SegmentShape2D", "", {"a": Vector2(3, 0), "b": Vector2(0, 4)})] = [3, 4]
		for shape in reaches:
			var index = s.new_index()
			var transform = s.pose(0, 0, 0).scaled(s.at(2, 2, 2)).translated(s.at(100, 0))
			check_equal(index.get_transform(index.add_shape(shape, transform)), transform)
			var hits := [index.raycast(s.at(120, 0), s.at(-1, 0)), index.raycast(s.at(100, 20), s.at(0, -1))]
			check_near(hits.map(func(hit): return (20 - hit.distance) / 2), reaches[shape], 1e-5, shape.get_class())


func test_a_shape_is_a_query() -> void:
	for s in spaces:
		var index = s.row(5)
		index.sorted = true
		check_equal(index.query_shape(s.block(20, 2), s.pose(0, 30, 0)), [1, 2, 3])
		check_equal(s.drain(index.iter_shape(s.block(20, 2), s.pose(0.5, 30, 0))), [2])
		index.set_data(1, "target")
		var hit = index.cast_shape(s.block(4, 2), s.pose(PI / 2, 10, 1.5), s.at(50, 0))
		check_near([hit.id, hit.data, hit.distance], [1, "target", 8.0], 1e-5)
		check_near([hit.position, hit.normal], [s.at(19, 0), s.at(-1, 0)], 1e-5)
		check_equal(index.cast_shape(s.block(4, 2), s.pose(PI / 2, 10, 1.5), s.at(7, 0)), null)
		check_equal(index.cast_shape(s.block(4, 2), s.pose(0, 10, 0), s.at(50, 0), 1, true).id, 0)


func test_a_ball_that_was_swept_to_a_wall_does_not_pass_through_it() -> void:
	for s in spaces:
		var index = s.new_index()
		index.add_box(s.box(333.3, -900, 16, 1800))
		for _trial in 200:
			var from = s.at(s.rng.randf_range(-400, 300), 0)
			var direction = s.at(1, s.rng.randf_range(-1, 1)).normalized()
			var stop = from + direction * index.raycast(from, direction, INF, 1, 6.0).distance
			var again = index.raycast(stop, direction, INF, 1, 6.0)
			check(again != null and again.distance == 0.0 and again.normal == s.at(-1, 0))
			check_equal(index.raycast_many([stop, stop], [from, stop + s.at(0, 50)], 1, 6.0).ids, [])
