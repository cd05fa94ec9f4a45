extends TestCase
## The brushes and their signals, as a script meets them. The Rust tests check each brush sample by sample.

const Grounds := preload("../surface/grounds.gd")
const Worlds := preload("../world/worlds.gd")


func test_a_site_is_levelled_on_every_kind_of_map() -> void:
	var kinds := Worlds.saveable_kinds()
	kinds.merge({whole = Worlds.whole(Vector2i(99, 99)), generated = Worlds.generated(Vector2i(99, 99))})
	kinds.derived = kinds.paged.derived()
	for kind: String in kinds:
		var terrain := CdlodTerrain.new()
		terrain.heightmap = kinds[kind]
		terrain.transform = Grounds.odd_place()
		terrain.height_scale = 2.0
		terrain.collision_radius = 8.0
		terrain.collision_targets = [terrain]
		add_child(terrain)
		var site := terrain.position + Vector3(1, 9, -2)
		var reach: float = 12.0 * kinds[kind].cell_size.x
		terrain.flatten(site, reach)
		terrain.update_collision()
		check_near(terrain.get_height(site + Vector3.RIGHT * reach * 0.3), site.y, 1e-4, kind)
		check_near(Grounds.solid_height(self, site), site.y, 0.05, kind)
		terrain.set_hole(site, reach * 0.2)
		terrain.update_collision()
		check(is_nan(terrain.get_height(site)) and is_nan(Grounds.solid_height(self, site)), kind)
		terrain.set_hole(site, reach, false)
		check_near(terrain.get_height(site), site.y, 1e-4, kind)
		terrain.free()


func test_a_road_a_stamp_and_smoothing() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(129))
	terrain.carve_path([Vector3(-40, 2, -30), Vector3(40, 10, -30)], 6.0, 4.0)
	check_equal(terrain.get_heights([Vector3(0, 0, -33), Vector3(20, 0, -27), Vector3(0, 0, -23)]), [6, 8, 0])
	var mesa := Grounds.flat(21, 5.0)
	var place := Transform3D(Basis.IDENTITY, Vector3(0, 1, 20))
	for step in [["ADD", 5], ["MAX", 6], ["ADD", 11], ["MAX", 11], ["MIN", 6], ["ADD", 11], ["REPLACE", 6]]:
		terrain.stamp(mesa, place, ClassDB.class_get_integer_constant("CdlodTerrain", "STAMP_" + step[0]))
		check_equal(terrain.get_heights([Vector3(0, 0, 20), Vector3(10, 0, 20)]), [step[1], 0], step[0])
	terrain.smooth(Vector3(10, 0, 20), 24.0)
	check(terrain.get_height(Vector3(10, 0, 20)) > 0.5)
	terrain.stamp(terrain.heightmap, Transform3D.IDENTITY)
	check_equal(terrain.get_height(Vector3(0, 0, -30)), 12.0, "a map may be its own shape")


func test_a_listener_that_edits_without_end_is_stopped() -> void:
	var map := Grounds.flat(3)
	var raise := func(): map.set_region(Rect2i(0, 0, 1, 1), [map.get_sample(0, 0) + 1.0])
	map.changed.connect(raise)
	expect_error("CdlodHeightmap: a listener to its changes leads back to itself")
	raise.call()
	map.changed.disconnect(raise)
	check_equal(map.get_sample(0, 0), 129.0)
	var rects := []
	map.region_changed.connect(rects.append)
	map.set_region(Rect2i(2, 2, 1, 1), [1.0])
	check_equal(rects, [Rect2i(0, 0, 3, 3)], "the edit that was not told is told with the next")

	var layer := CdlodLayer.new()
	var recolor := func(): layer.color = layer.color.inverted()
	layer.changed.connect(recolor)
	expect_error("CdlodLayer: a listener to its changes leads back to itself")
	recolor.call()
	layer.changed.disconnect(recolor)


func test_signals_tell_where_the_ground_changed() -> void:
	var base := Grounds.flat(129)
	var terrain := Grounds.add_terrain(self, base.derived(), Grounds.odd_place())
	var rects := []
	var areas := []
	terrain.heightmap.region_changed.connect(rects.append)
	terrain.ground_changed.connect(areas.append)
	await frames(2)
	var spots := [Grounds.place_of(terrain, Vector2(30, 30)), Grounds.place_of(terrain, Vector2(40, 30))]
	terrain.sculpt(spots[0], 3.0, -2.0)
	terrain.paint(spots[1], 3.0, 1)
	base.set_region(Rect2i(35, 31, 2, 1), [1, 1])
	check_equal([rects.size(), rects[0].has_point(Vector2i(30, 30)), rects[2]], [3, true, Rect2i(35, 31, 2, 1)])
	await frames(2)
	check(areas.size() == 1 and areas[0].get_longest_axis_size() < 30.0)
	check(areas[0].has_point(spots[0] + Vector3.DOWN * 1.9) and areas[0].has_point(spots[1]))

	var on_main := []
	terrain.ground_changed.connect(func(_area): on_main.append(OS.get_thread_caller_id() == OS.get_main_thread_id()))
	var task := WorkerThreadPool.add_group_task(func(i): terrain.tint(spots[i % 2], 4.0, Color.RED, 0.1), 20)
	WorkerThreadPool.wait_for_group_task_completion(task)
	await frames(3)
	check_equal([on_main, rects.size()], [[true], 4])


func test_a_listener_may_dig_again_or_free_the_terrain() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	var dig := func(_area):
		terrain.sculpt(Vector3.ZERO, 2.0, -1.0)
		if terrain.get_height(Vector3.ZERO) < -3.5:
			terrain.queue_free()
	terrain.ground_changed.connect(dig)
	var map := terrain.heightmap
	dig.call(AABB())
	await frames(6)
	check_equal([is_instance_valid(terrain), map.get_sample(4, 4)], [false, -4.0])


func test_bad_input_changes_nothing() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	var line := PackedVector3Array([Vector3.ZERO, Vector3.ONE])
	var squashed := Transform3D(Basis.from_scale(Vector3(0, 1, 1)), Vector3.ZERO)
	for call in [
		["flatten", "strength is 1.5", Vector3.UP, 2.0, 1.5],
		["flatten", "a height would be", Vector3.UP * 1e35, 2.0],
		["smooth", "radius is -1", Vector3.ZERO, -1.0],
		["set_hole", "position is", Vector3.INF, 1.0],
		["paint", "layer is 32", Vector3.ZERO, 2.0, 32],
		["tint", "color is", Vector3.ZERO, 2.0, Color(NAN, 0, 0)],
		["carve_path", "points has 1", line.slice(1), 2.0, 1.0],
		["carve_path", "points[2] is", line + PackedVector3Array([Vector3.INF]), 2.0, 1.0],
		["carve_path", "width is 0", line, 0.0, 1.0],
		["carve_path", "falloff is NaN", line, 1.0, NAN],
		["stamp", "shape is null", null, Transform3D.IDENTITY],
		["stamp", "mode is 4", terrain.heightmap, Transform3D.IDENTITY, 4],
		["stamp", "the transform leaves the shape no area", terrain.heightmap, squashed],
	]:
		expect_error("CdlodTerrain.%s: %s" % call.slice(0, 2))
		terrain.callv(call[0], call.slice(2))
	check_equal(terrain.heightmap.get_revision(), 0)
