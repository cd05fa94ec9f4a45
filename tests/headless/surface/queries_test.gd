extends TestCase

const Grounds := preload("grounds.gd")


func test_a_cell_is_split_from_its_east_corner_to_its_south_corner() -> void:
	var terrain := Grounds.add_terrain(self, CdlodHeightmap.from_heights(Vector2i(2, 2), [0, 0, 0, 4]))
	check_equal(terrain.get_height(Vector3.ZERO), 0.0)
	check_equal(terrain.get_height(Vector3(0.25, 99, 0.25)), 2.0)
	check_equal(terrain.get_normal(Vector3(-0.25, 0, -0.25)), Vector3.UP)
	check_near(terrain.get_normal(Vector3(0.25, 0, 0.25)), Vector3(-4, 1, -4).normalized(), 1e-6)


func test_the_corners_are_in_place_at_any_size() -> void:
	for size: Vector2i in [Vector2i(2, 2), Vector2i(100, 37), Vector2i(3001, 501), Vector2i(16385, 3)]:
		var map := CdlodHeightmap.from_heights(size, Grounds.filled(size.x * size.y, 0.0))
		var terrain := Grounds.add_terrain(self, map)
		for corner: Vector2i in [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.ONE]:
			var sample := corner * (size - Vector2i.ONE)
			var height := 1.0 + corner.x + 2 * corner.y
			map.set_region(Rect2i(sample, Vector2i.ONE), [height])
			var point := Grounds.place_of(terrain, sample, 9.0)
			check_equal(terrain.get_height(point), height)
			check_equal(terrain.raycast(point, Vector3.DOWN).position.y, height)
			check(is_nan(terrain.get_height(point + Vector3(signf(point.x) * 0.01, 0, 0))))


func test_queries_follow_the_node_and_the_map_at_once() -> void:
	var parent := Node3D.new()
	add_child(parent)
	var terrain := Grounds.add_terrain(parent, Grounds.flat(9, 2.0))
	parent.position = Vector3(100, 10, 0)
	terrain.scale.y = 3.0
	terrain.height_scale = -0.5
	check_equal(terrain.get_height(parent.position), 7.0)
	terrain.heightmap.cell_size = Vector2(10, 1)
	check_equal(terrain.get_height(Vector3(139, 0, 0)), 7.0)
	terrain.height_scale = 0.0
	check_equal(terrain.raycast(Vector3(100, 15, 0), Vector3(1, -1, 0)).position, Vector3(105, 10, 0))
	parent.remove_child(terrain)
	check_equal(terrain.get_height(Vector3.ZERO), 0.0, "outside the tree, the node's own transform counts")
	terrain.free()


func test_far_from_the_origin_and_back() -> void:
	var map := Grounds.hills(Vector2i(65, 65))
	var turned := Transform3D(Basis(Vector3.UP, 1.1))
	var near := Grounds.add_terrain(self, map, turned)
	var offset := Vector3(100000, 0, 100000)
	var far := Grounds.add_terrain(self, map, turned.translated(offset))
	var points := Grounds.scatter(near, 200)
	for point in points:
		var exact := point + offset - offset
		if not is_nan(near.get_height(exact)):
			check_near(far.get_height(exact + offset), near.get_height(exact), 1e-5)
	far.position = Vector3.ZERO
	check_equal(far.get_heights(points), near.get_heights(points))


func test_a_hit_describes_the_ground() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.hills(Vector2i(80, 50), Vector2(1, 2)), Grounds.odd_place())
	var origin := terrain.position + Vector3(3, 20, 1)
	var hit := terrain.raycast(origin, Vector3(4, -30, 2))
	check_equal([hit.id, hit.data, hit.exit_distance], [-1, terrain, INF])
	check_near(hit.distance, origin.distance_to(hit.position), 1e-4)
	check_near(hit.position.y, terrain.get_height(hit.position), 1e-4)
	check_near(hit.normal, terrain.get_normal(hit.position), 1e-6)
	check_equal(terrain.raycast(origin, Vector3(4, -30, 2), hit.distance - 0.001), null)
	check_equal(terrain.raycast(origin, Vector3.UP), null)
	check_near(terrain.raycast(hit.position + Vector3.DOWN * 9, Vector3.UP).distance, 9.0, 1e-4, "from below")


func test_batches_agree_with_single_calls() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.hills(Vector2i(80, 50)), Grounds.odd_place())
	var from := Grounds.scatter(terrain, 300)
	var to := Grounds.scatter(terrain, 301).slice(1)
	check_equal(terrain.get_heights(from), Array(from).map(terrain.get_height))
	var expected := {rays = [], ids = [], distances = [], positions = [], normals = []}
	for ray in from.size():
		from[ray].y += 6.0
		to[ray].y += ray % 7
		var hit := terrain.raycast(from[ray], to[ray] - from[ray], from[ray].distance_to(to[ray]))
		if hit:
			var entry := {
				rays = ray, ids = -1, distances = hit.distance, positions = hit.position, normals = hit.normal
			}
			for key in entry:
				expected[key].append(entry[key])
	check(expected.rays.size() > 50 and expected.rays.size() < 250)
	var batch := terrain.raycast_many(from, to)
	for key in expected:
		check_near(batch.get(key), expected[key], 1e-3, key)
	check_equal(terrain.raycast_many([], []).rays, [])


func test_a_miss_is_no_error() -> void:
	for map: CdlodHeightmap in [null, Grounds.flat(3), Grounds.flat(300, NAN)]:
		var terrain := Grounds.add_terrain(self, map)
		var point := Vector3(50, 1, 0)
		check(is_nan(terrain.get_height(point)) and is_nan(terrain.get_heights([point])[0]))
		var normal := terrain.get_normal(point)
		check(is_nan(normal.x) and is_nan(normal.y) and is_nan(normal.z))
		check_equal(terrain.raycast(point, Vector3.DOWN), null)
		check_equal(terrain.raycast_many([point], [point + Vector3.DOWN * 9]).rays, [])
		check_equal(terrain.get_faces(AABB(point, -Vector3.ONE * 9)), [])


func test_bad_input_gives_one_error() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	var bad := Vector3(NAN, 0, 0)
	expect_error("CdlodTerrain.get_height: position is")
	check(is_nan(terrain.get_height(bad)))
	expect_error("CdlodTerrain.get_normal: position is")
	check(is_nan(terrain.get_normal(Vector3.INF).y))
	expect_error("CdlodTerrain.get_heights: positions[1] is")
	check_equal(terrain.get_heights([Vector3.ZERO, bad, bad]), [])
	expect_error("CdlodTerrain.raycast: origin is")
	check_equal(terrain.raycast(bad, Vector3.DOWN), null)
	for direction: Vector3 in [Vector3.ZERO, bad, Vector3.INF]:
		expect_error("CdlodTerrain.raycast: direction is")
		check_equal(terrain.raycast(Vector3.UP, direction), null)
	for distance: float in [-1.0, NAN]:
		expect_error("CdlodTerrain.raycast: max_distance is")
		check_equal(terrain.raycast(Vector3.UP, Vector3.DOWN, distance), null)
	expect_error("CdlodTerrain.raycast_many: from has 1 points and to has 0")
	check_equal(terrain.raycast_many([Vector3.UP], []), null)
	expect_error("CdlodTerrain.raycast_many: to[0] is")
	check_equal(terrain.raycast_many([Vector3.UP], [bad]), null)
	expect_error("CdlodTerrain.set_height_scale: height_scale is")
	terrain.height_scale = INF
	expect_error("CdlodTerrain.set_collision_radius: collision_radius is -1")
	terrain.collision_radius = -1.0
	expect_error("CdlodTerrain.set_collision_layer_value: layer_number is 33")
	terrain.set_collision_layer_value(33, true)
	check_equal([terrain.height_scale, terrain.collision_radius, terrain.collision_layer], [1, 0, 1])


func test_workers_lose_no_answer_while_the_terrain_changes() -> void:
	var maps := [Grounds.flat(65, 3.0), Grounds.flat(33, 7.0)]
	var terrain := Grounds.add_terrain(self, maps[0])
	var seen := [{}, {}, {}]
	var ask := func(worker: int) -> void:
		var step := 0
		# A worker that never sees the second map is a timeout.
		while step < 4000 or seen[worker].size() < 2:
			step += 1
			var point := Vector3(step % 13, 10, worker)
			var hit := terrain.raycast(point, Vector3.DOWN)
			var pair := terrain.get_heights([point, -point * Vector3(0.1, 1, 1)])
			seen[worker][terrain.get_height(point)] = true
			seen[worker][hit.position.y if hit else -1.0] = true
			seen[worker][pair[0] if pair[0] == pair[1] else -1.0] = true
	var tasks := WorkerThreadPool.add_group_task(ask, seen.size(), -1, true)
	var changes := 0
	while not WorkerThreadPool.is_group_task_completed(tasks):
		changes += 1
		terrain.heightmap = maps[changes % 2]
		check_equal(terrain.get_height(Vector3.ZERO), [3.0, 7.0][changes % 2])
		terrain.collision_layer = changes
		terrain.sculpt(Vector3(-12, 0, -12), 3.0, 0.01)
		if changes % 50 == 0:
			await frames()
	WorkerThreadPool.wait_for_group_task_completion(tasks)
	for heights: Dictionary in seen:
		check(heights.size() == 2 and heights.has_all([3.0, 7.0]), "a worker saw %s" % heights)
