extends TestCase
## Paged, generated, endless, refined and cropped maps, as scripts see them.

const Worlds := preload("worlds.gd")
const Grounds := preload("../surface/grounds.gd")
const SIZE := Vector2i(530, 300)


class Plateau:
	func heights(_first: Vector2i, _step: int, count: Vector2i) -> PackedFloat32Array:
		return Grounds.filled(count.x * count.y, 7.0)


func test_with_the_least_budget_every_kind_answers_as_the_whole_map_does() -> void:
	var whole := Worlds.whole(SIZE)
	var expected := _answers(whole.duplicate())
	var wider := Worlds.whole(SIZE + Vector2i(9, 0))
	for map in [Worlds.paged(whole, "kinds.qland"), Worlds.generated(SIZE), wider.cropped(Rect2i(Vector2i.ZERO, SIZE))]:
		map.memory_budget = 1
		var answers := _answers(map)
		for question: String in expected:
			check(var_to_bytes(answers[question]) == var_to_bytes(expected[question]), question)


func test_refined_ground_passes_through_the_original_and_follows_its_edits() -> void:
	var base := Worlds.whole(Vector2i(80, 40))
	base.cell_size = Vector2(30, 20)
	base.set_region(Rect2i(50, 10, 12, 12), Grounds.filled(144, 5.0))
	var fine := base.refined(8)
	var changes := [0]
	fine.changed.connect(func() -> void: changes[0] += 1)
	check_equal([fine.get_size(), fine.cell_size], [Vector2i(633, 313), Vector2(3.75, 2.5)])
	check_equal(fine.get_region(Rect2i(430, 110, 30, 30)), Grounds.filled(900, 5.0), "the lake is flat")
	check(fine.get_sample(83, 85) != base.refined(8, 1.0, 1).get_sample(83, 85), "another seed")
	fine.set_region(Rect2i(161, 160, 1, 1), [-9.0])
	base.set_region(Rect2i(20, 20, 1, 1), [100.0])
	for x in 80:
		check_equal(fine.get_sample(8 * x, 160), base.get_sample(x, 20))
	check(fine.get_sample(159, 160) > 80.0 and fine.get_height_range().y >= 100.0)
	check_equal([fine.get_sample(161, 160), changes[0]], [-9.0, 2])


func test_a_crop_has_its_own_range_and_leaves_its_base_alone() -> void:
	var base := Worlds.whole(SIZE)
	var crop := base.cropped(Rect2i(75, 85, 10, 10))
	var heights := Array(base.get_region(Rect2i(75, 85, 10, 10)))
	check_equal(crop.get_height_range(), Vector2(heights.min(), heights.max()))
	crop.set_region(Rect2i(0, 0, 1, 1), [99.0])
	check_equal([crop.get_sample(0, 0), base.get_sample(75, 85)], [99.0, heights[0]])


func test_endless_ground_is_as_precise_at_its_corner() -> void:
	var map := CdlodHeightmap.from_endless_noise()
	check_equal(map.get_size(), Vector2i.ONE * 16_777_217)
	var terrain := CdlodTerrain.new()
	terrain.heightmap = map
	terrain.origin_cell = Vector2i(8_388_000, -8_388_000)
	add_child(terrain)
	var sample := terrain.sample_at(Vector3(3.4, 0, -6.6))
	check_equal(sample, Vector2i(16_776_611, 601))
	check_equal(terrain.sample_position(sample), Vector3(3, map.get_sample(sample.x, sample.y), -7))
	var ends := map.get_region(Rect2i(sample, Vector2i(2, 1)))
	check_near(terrain.get_height(Vector3(3.01, 0, -7)), lerpf(ends[0], ends[1], 0.01), 2e-4)
	check_equal(terrain.sample_at(Vector3(1e9, 0, -1e9)), Vector2i(16_777_216, 0))
	var finest := terrain.select(terrain.sample_position(sample))[0]
	check(finest.level == 0 and finest.rect.has_point(Vector2(3.5, -6.5)), str(finest.rect))
	check(terrain.get_warnings().size() == 1 and "collision_radius is 0" in terrain.get_warnings()[0])
	terrain.collision_radius = 20.0
	check_equal([terrain.get_warnings(), terrain.is_loading()], [[], false])


func test_a_generator_keeps_its_object_and_is_asked_little_for_one_height() -> void:
	var map := CdlodHeightmap.from_generator(SIZE, Plateau.new().heights, Vector2(0, 5))
	check_equal([map.get_sample(9, 9), map.get_height_range()], [5.0, Vector2(0, 5)], "clamped")
	var counts := []
	var counted := func(first: Vector2i, step: int, count: Vector2i) -> PackedFloat32Array:
		counts.append(count)
		return Worlds.generate(first, step, count)
	CdlodHeightmap.from_generator(SIZE, counted, Vector2(0, 44)).get_sample(300, 7)
	check_equal(counts, [Vector2i(2, 2)])


func test_a_generator_may_read_other_generated_maps() -> void:
	var map := Worlds.generated(SIZE)
	var region_of := func(first, _step, count, base): return base.get_region(Rect2i(first, count))
	for _link in 15:
		map = CdlodHeightmap.from_generator(SIZE, region_of.bind(map), Vector2(0, 44))
	check_equal(map.get_sample(300, 7), Worlds.height_at(300, 7))


func test_a_generator_that_reads_its_own_map_gives_one_error_and_holes() -> void:
	var reads := [
		func(map): return map.get_sample(1, 1),
		func(map): return map.get_region(Rect2i(Vector2i.ZERO, SIZE))[-1],
	]
	for read: Callable in reads:
		var own := []
		own.append(CdlodHeightmap.from_generator(SIZE, _copy_of.bind(own), Vector2(0, 44)))
		expect_error("the generator reads its own map")
		check(is_nan(read.call(own.back())))
		own.clear()


func test_a_wrong_generator_gives_one_error_and_holes() -> void:
	var doomed := Node.new()
	var generators := {
		"gave 0 heights": func(_first, _step, _count): return PackedFloat32Array(),
		"gave text; it must give a PackedFloat32Array": func(_first, _step, _count): return "text",
		"must take 3 arguments": func(): return [],
		"has lost its object": doomed.get_node,
	}
	for fault: String in generators:
		var map := CdlodHeightmap.from_generator(SIZE, generators[fault], Vector2(0, 1))
		if fault == "has lost its object":
			doomed.free()
		expect_error("the generator " + fault)
		check(is_nan(map.get_sample(1, 1)) and is_nan(map.get_region(Rect2i(Vector2i.ZERO, SIZE))[-1]))


func test_an_orthographic_camera_has_the_detail_of_its_size_at_any_distance() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(513))
	var camera := Camera3D.new()
	add_child(camera)
	var counts := []
	for view: Array in [[40.0, 50.0], [40.0, 4000.0], [400.0, 50.0]]:
		camera.set_orthogonal(view[0], 0.1, 9000.0)
		camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.UP * view[1])
		counts.append([terrain.select(camera.position)[0].level, terrain.get_stats().triangles])
	check(counts[0] == counts[1] and counts[0][0] == 0 and counts[2][0] == 2, str(counts))


func test_zoom_and_pixel_error_follow_the_first_viewers_lens() -> void:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(1025, 257))
	add_child(terrain)
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(-500, 80, 0), Vector3(0, 40, 0))
	var count := func(fov: float) -> int:
		camera.fov = fov
		check_equal(terrain.select(camera.position).size(), terrain.get_stats().selected_patches)
		return terrain.get_stats().selected_patches
	var usual: int = count.call(75.0)
	check_equal(count.call(10.0), usual)
	terrain.follow_zoom = true
	check(count.call(75.0) == usual and count.call(10.0) > 2 * usual)
	terrain.follow_zoom = false
	terrain.pixel_error = 1.0
	var coarse: int = count.call(75.0)
	check(count.call(30.0) > coarse)
	terrain.pixel_error = 0.5
	check(count.call(75.0) > coarse)


func test_bad_input_gives_one_error_and_changes_nothing() -> void:
	var map := CdlodHeightmap.from_endless_noise()
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	add_child(terrain)
	var generated := func(size, generator, heights): return CdlodHeightmap.from_generator(size, generator, heights)
	var calls := {
		"refined: factor is 3": map.refined.bind(3),
		"refined: factor is -2": map.refined.bind(-2),
		"refined: roughness is NaN": map.refined.bind(1, NAN),
		"refined: size is 33554433 x": map.refined.bind(2),
		"cropped: rect is 1 x 5": map.cropped.bind(Rect2i(0, 0, 1, 5)),
		"cropped: rect is 9 x 9 at (16777210": map.cropped.bind(Rect2i(16_777_210, 0, 9, 9)),
		"from_generator: generator is": generated.bind(SIZE, Callable(), Vector2.ONE),
		"from_generator: size is": generated.bind(Vector2i.MAX, Worlds.generate, Vector2.ONE),
		"from_generator: height_range is": generated.bind(SIZE, Worlds.generate, Vector2.RIGHT),
		"from_files: paths is empty": func(): return CdlodHeightmap.from_files([]),
		"save_paged: path is": map.save_paged.bind("user://world.res"),
		"save_paged: precision is -1": map.save_paged.bind("user://world.qland", -1.0),
		"save_paged: the map has 16777217 x": map.save_paged.bind("user://world.qland"),
		"get_region: it covers 9000 x 9000": map.get_region.bind(Rect2i(0, 0, 9000, 9000)),
		"sculpt: radius is 5000": terrain.sculpt.bind(Vector3.ZERO, 5000.0, 1.0),
		"bake_mesh: level is 3": terrain.bake_mesh.bind(3),
		"set_memory_budget: memory_budget is 0": map.set_memory_budget.bind(0),
		"set_texture_budget: texture_budget is -1": terrain.set_texture_budget.bind(-1),
		"set_origin_cell: origin_cell is": terrain.set_origin_cell.bind(Vector2i.MIN),
		"set_pixel_error: pixel_error is": terrain.set_pixel_error.bind(NAN),
		"position_to_geo: the map has no place": terrain.position_to_geo.bind(Vector3.ZERO),
	}
	for fault: String in calls:
		expect_error(fault)
		check(not calls[fault].call(), fault)
	expect_error("sample_at: position is")
	check_equal(terrain.sample_at(Vector3.INF), -Vector2i.ONE)
	expect_error("sample_position: sample is (-1, 0)")
	check(is_nan(terrain.sample_position(Vector2i.LEFT).x))
	expect_error("geo_to_position: latitude is 91")
	check(is_nan(terrain.geo_to_position(91, 0).x))
	check_equal([map.memory_budget, terrain.texture_budget, terrain.origin_cell], [256, 128, Vector2i.ZERO])
	check(terrain.bake_mesh(20).get_aabb().size.x == 16_777_216.0)


## A generator that reads the first of `maps`, a sample at a time.
static func _copy_of(first: Vector2i, step: int, count: Vector2i, maps: Array) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	for z in count.y:
		for x in count.x:
			heights.append(maps[0].get_sample(first.x + step * x, first.y + step * z))
	return heights


func _answers(map: CdlodHeightmap) -> Dictionary:
	map.cell_size = Vector2(1.5, 0.75)
	map.set_region(Rect2i(255, 100, 3, 1), [NAN, 3.0, NAN])
	var terrain := Grounds.add_terrain(self, map, Grounds.odd_place())
	var seam := Grounds.place_of(terrain, Vector2(256, 101), 20.0)
	terrain.collision_radius = 30.0
	terrain.add_child(Node3D.new())
	terrain.get_child(0).global_position = seam
	terrain.collision_targets = [terrain.get_child(0)]
	terrain.sculpt(seam, 14.0, 3.0)
	terrain.update_collision()
	var points := Grounds.scatter(terrain, 200)
	var near_the_seam := range(12).map(func(step: int) -> Vector3: return seam + Vector3(step - 6.3, 0, 0.7 * step))
	var from := PackedVector3Array(near_the_seam.map(func(point: Vector3) -> Vector3: return point + Vector3.UP * 40.0))
	var answers := {
		heights = terrain.get_heights(points),
		normals = near_the_seam.map(terrain.get_normal),
		rays = terrain.raycast_many(from, points.slice(0, 12)).positions,
		faces = terrain.get_faces(AABB(seam, Vector3.ZERO).grow(12.0)),
		collision = near_the_seam.map(func(point: Vector3) -> float: return Grounds.solid_height(self, point)),
	}
	check(answers.rays.size() > 6 and answers.faces.size() > 100 and not is_nan(answers.collision[-1]))
	check(terrain.get_stats().cached_bytes <= 1 << 20)
	terrain.free()
	return answers
