extends TestCase
## A bad argument gives one error that names the method, the value and the rule, and changes nothing.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


func refuse(s: Space, method: String, arguments: Array, cause: String) -> Variant:
	var index = s.row(2)
	index.add_box(s.box(0, 5, 1, 1))
	expect_error("%s.%s: %s" % [s.index_class, method, cause])
	var result = index.callv(method, arguments)
	check_equal(index.get_centers(index.get_ids()), [s.at(10, 0), s.at(20, 0), s.at(0.5, 5.5)], method)
	check_equal(index.get_radius(0), 1.0, method)
	return result


func test_bad_shapes() -> void:
	for s in spaces:
		var here = s.at(0, 0)
		check_equal(refuse(s, "add_ball", [here, -1.0], "radius is -1; it must be finite and not negative"), -1)
		check_equal(refuse(s, "add_ball", [here, 1e300], "radius is inf"), -1)
		check_equal(refuse(s, "add_box", [s.box(0, 0, NAN, 1)], "the box's size is (NaN, 1.0"), -1)
		check_equal(refuse(s, "add_box", [s.box(3e38, 0, 3e38, 1)], "the box's end is (inf, 1.0"), -1)
		check_equal(refuse(s, "add_balls", [[here], [1.0, 2.0]], "the number of radii is 2 for 1 centers"), [])
		refuse(s, "set_balls", [[here, here], [1.0, NAN]], "radii[1] is NaN")
		refuse(s, "set_radius", [0, NAN], "radius is NaN")
		refuse(s, "set_box", [0, s.box(INF, 0, 1, 1)], "the box's position is (inf")


func test_dead_ids() -> void:
	for s in spaces:
		var here = s.at(0, 0)
		var cause := "id 7 is not in the index"
		var changes := {"move": here, "set_radius": 1.0, "set_box": s.box(0, 0, 1, 1), "set_layers": 1, "set_data": 1}
		for method in changes:
			refuse(s, method, [7, changes[method]], cause)
		var center = refuse(s, "get_center", [7], cause)
		check(is_nan(center.x) and is_nan(center.y) and is_nan(refuse(s, "get_radius", [7], cause)))
		check(is_nan(refuse(s, "get_box", [-1], "id -1 is not").size.x))
		check_equal([refuse(s, "get_layers", [7], cause), refuse(s, "get_data", [7], cause)], [-1, null])
		check_equal([refuse(s, "get_centers", [[0, 7]], cause), refuse(s, "separation", [[0, 7]], cause)], [[], []])
		check_equal(refuse(s, "neighbors_many", [[0, 7], 1.0], cause), null)
		refuse(s, "move_many", [[0, 7], [here, here]], cause)
		refuse(s, "move_all", [[here, here, here, here]], "id 3 is not in the index")


func test_bad_queries() -> void:
	for s in spaces:
		var here = s.at(0, 0)
		var ahead = s.at(1, 0)
		check_equal(refuse(s, "query_ball", [here, -1.0], "radius is -1"), [])
		check_equal(refuse(s, "query_box", [s.box(NAN, 0, 1, 1)], "the box's position is (NaN"), [])
		check_equal(refuse(s, "query_nearest", [here, -1], "count is -1"), [])
		check_equal(s.drain(refuse(s, "iter_ball", [here, NAN], "radius is NaN")), [])
		check_equal(s.drain(refuse(s, "iter_box", [s.box(0, 0, INF, 1)], "the box's size is (inf")), [])
		check_equal(s.drain(refuse(s, "iter_nearest", [here, -1.0], "max_distance is -1")), [])
		check_equal(s.drain(refuse(s, "iter_ray", [s.at(INF, 0), ahead], "origin is (inf")), [])
		check_equal(refuse(s, "raycast", [here, ahead, NAN], "max_distance is NaN"), null)
		check_equal(refuse(s, "raycast", [here, ahead, INF, 1, INF], "radius is inf"), null)


func test_bad_batches() -> void:
	for s in spaces:
		var good := [s.at(0, 0), s.at(1, 0)]
		var bad := [s.at(0, 0), s.at(NAN, 0)]
		check_equal(refuse(s, "query_ball_many", [bad, 1.0], "item 1: center is (NaN"), null)
		check_equal(refuse(s, "query_ball_many", [[], -1.0], "radius is -1"), null)
		check_equal(refuse(s, "neighbors_many", [[0], 1.0, -1], "max_count is -1"), null)
		check_equal(refuse(s, "nearest_many", [bad], "item 1: point is (NaN"), [])
		check_equal(refuse(s, "raycast_many", [good, bad], "item 1: to is (NaN"), null)
		check_equal(refuse(s, "raycast_many", [good, []], "from has 2 points and to has 0"), null)
		check_equal(refuse(s, "separation", [[0, 2]], "id 2 is a box"), [])
		refuse(s, "move_many", [[0], good], "the number of centers is 2 for 1 ids")
		check_equal(refuse(s, "add_node", [null, 1.0], "node is null"), -1)


func test_bad_convex_shapes() -> void:
	for s in spaces:
		var here = s.at(0, 0)
		var level = s.pose(0, 0, 0)
		var squashed = level.scaled(s.at(1, 2, 1))
		var ball = s.shape("CircleShape2D", "SphereShape3D")
		var concave = s.shape("ConcavePolygonShape2D", "ConcavePolygonShape3D")
		check_equal(refuse(s, "add_capsule", [here, s.at(NAN, 0), 1.0], "b is (NaN"), -1)
		check_equal(refuse(s, "add_capsule", [here, here, -1.0], "radius is -1"), -1)
		check_equal(refuse(s, "add_oriented_box", [s.pose(0, INF, 0), here], "the transform's origin is (inf"), -1)
		check_equal(refuse(s, "add_oriented_box", [s.pose(0, 3e38, 0), s.at(3e38, 1)], "the shape's end is (inf"), -1)
		check_equal(refuse(s, "add_convex", [[]], "the number of points is 0; it must be from 1 to 64"), -1)
		check_equal(refuse(s, "add_convex", [s.random_points(65, 1.0)], "the number of points is 65"), -1)
		check_equal(refuse(s, "add_shape", [null, level], "shape is null"), -1)
		check_equal(refuse(s, "add_shape", [concave, level], "shape is a ConcavePolygonShape"), -1)
		check_equal(refuse(s, "query_shape", [ball, squashed], "the transform's scale is (1.0, 2.0"), [])
		check_equal(s.drain(refuse(s, "iter_shape", [null, level], "shape is null")), [])
		check_equal(refuse(s, "cast_shape", [ball, level, s.at(INF, 0)], "motion is (inf"), null)
		check(is_nan(refuse(s, "get_transform", [7], "id 7 is not in the index").origin.x))
		refuse(s, "set_transform", [0, squashed], "the transform's scale is (1.0, 2.0")
		refuse(s, "set_transform", [2, s.pose(NAN, 0, 0)], "an axis of the transform is (NaN")


func test_bad_cones_planes_and_volleys() -> void:
	for s in spaces:
		var here = s.at(0, 0)
		var ahead = s.at(1, 0)
		check_equal(refuse(s, "query_cone", [here, here, 1.0, 1.0], "direction is (0.0"), [])
		check_equal(refuse(s, "query_cone", [here, ahead, -1.0, 1.0], "half_angle is -1"), [])
		check_equal(refuse(s, "query_cone_many", [[], [], 1.0, NAN], "reach is NaN"), null)
		check_equal(refuse(s, "query_cone_many", [[here], [], 1.0, 1.0], "apexes has 1 points and directions"), null)
		check_equal(s.drain(refuse(s, "iter_ray_bounds", [here, here], "direction is (0.0")), [])
		check_equal(refuse(s, "raycast_all", [here, ahead, -1.0], "max_distance is -1"), null)
		check_equal(refuse(s, "pierce_many", [[here], [ahead], -1], "max_hits is -1"), null)
		check_equal(refuse(s, "raycast_from_many", [[7], [ahead]], "id 7 is not in the index"), null)
		check_equal(refuse(s, "raycast_from_many", [[0], []], "to has 0 points and ids has 1"), null)
	check_equal(refuse(spaces[1], "query_planes", [[Plane.PLANE_XY, 3]], "planes[1] is 3; it must be a Plane"), [])
	check_equal(refuse(spaces[1], "query_planes", [[Plane()]], "planes[0].normal is (0.0"), [])


func test_bad_crowds_snapshots_and_multimeshes() -> void:
	for s in spaces:
		var step = s.at(1, 0)
		check_equal(refuse(s, "move_crowd", [[0, 2], [step, step]], "id 2 is a box"), [])
		check_equal(refuse(s, "move_crowd", [[0, 1, 0], [step, step, step]], "id 0 is listed twice"), [])
		check_equal(refuse(s, "move_crowd", [[0, 1], [step]], "the number of motions is 1 for 2 ids"), [])
		check_equal(refuse(s, "move_crowd", [[0, 1], [step, s.at(NAN, 0)]], "motions[1] is (NaN"), [])
		check_equal(refuse(s, "slide_many", [[step], [], 1.0], "the number of points in to is 0"), [])
		check_equal(refuse(s, "slide_many", [[step], [step], INF], "radius is inf"), [])
		refuse(s, "set_mass", [0, 0.0], "mass is 0; it must be more than zero")
		check_equal(refuse(s, "restore", [[]], "the bytes are not a snapshot"), false)
		check_equal(refuse(s, "restore", [s.row(9).snapshot().slice(0, -4)], "the bytes are not a snapshot"), false)
		var multimesh := MultiMesh.new()
		multimesh.transform_format = MultiMesh.TRANSFORM_2D if s.is_3d else MultiMesh.TRANSFORM_3D
		refuse(s, "write_multimesh", [multimesh, [0]], "the multimesh's transform_format is")
		refuse(s, "write_multimesh", [multimesh, [7]], "id 7 is not in the index")
		refuse(s, "write_multimesh", [null, [0]], "multimesh is null")
		check_equal(multimesh.instance_count, 0)
	var index := SpatialIndex3D.new()
	expect_error("SpatialIndex3D.crowd_axes: crowd_axes is (1.0, 0.5, 1.0); it must be 0 or 1 on each axis")
	index.crowd_axes = Vector3(1, 0.5, 1)
	check_equal(index.crowd_axes, Vector3.ONE)
