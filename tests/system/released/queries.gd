# renderers: forward_plus
# timeout: 600
extends Benchmark
## Jobs that the first release can do too, on 4,096² samples. Each is remarked as `job|map|microseconds`.

const SIDE := 4096
const COUNT := 100_000
const PAGED_PATH := "user://released_bench.qland"


func bench_queries_and_edits() -> void:
	var map := CdlodHeightmap.from_noise(Vector2i(SIDE, SIDE))
	var in_memory := await _measure(map, "in memory")
	if map.has_method("save_paged"):
		check_equal(map.call("save_paged", PAGED_PATH).wait(), OK)
		check_equal(await _measure(CdlodHeightmap.load_file(PAGED_PATH), "on loaded pages of a file"), in_memory)
		DirAccess.remove_absolute(PAGED_PATH)


## Gives the heights that it found.
func _measure(map: CdlodHeightmap, kind: String) -> PackedFloat32Array:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	var note := func(job: String, usec: float) -> void: remark("%s|%s|%f" % [job, kind, usec])
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var points := PackedVector3Array()
	for _point in COUNT:
		points.append(Vector3(random.randf_range(-2047, 2047), 0, random.randf_range(-2047, 2047)))
	var heights := terrain.get_heights(points)
	check(heights[0] >= 0.0)

	var ask_each := func() -> void:
		for point: Vector3 in points:
			terrain.get_height(point)
	note.call("get_height", best_usec(ask_each) / COUNT)
	note.call("get_heights, a point", best_usec(terrain.get_heights.bind(points), 9) / COUNT)
	for ray: Array in [["down", 500.0, 0.0, -1000.0], ["15 m", 2.0, 15.0, -1.0], ["level for 1,000 m", 2.0, 1e3, 0.0]]:
		var from := PackedVector3Array()
		var to := PackedVector3Array()
		for index in COUNT:
			from.append(points[index] + Vector3.UP * (heights[index] + ray[1]))
			to.append(from[-1] + Vector3(ray[2], ray[3], 0).rotated(Vector3.UP, random.randf() * TAU))
		note.call("raycast_many, " + ray[0], best_usec(terrain.raycast_many.bind(from, to)) / COUNT)
	note.call("a 32 x 32 edit and its update", await _edit_usec(terrain))
	return heights


## The picture is left undrawn: a software renderer would empty the processor's caches, which a GPU does not.
func _edit_usec(terrain: CdlodTerrain) -> float:
	var viewport := SubViewport.new()
	var camera := Camera3D.new()
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	camera.position.y = terrain.get_height(Vector3.ZERO) + 2.0
	viewport.add_child(camera)
	viewport.add_child(terrain)
	add_child(viewport)
	await until_loaded(terrain)
	var area := Rect2i(2100, 2100, 32, 32)
	var heights := terrain.heightmap.get_region(area)
	var original := heights.duplicate()
	var times: Array[float] = []
	for _frame in 61:
		for index in heights.size():
			heights[index] += 0.01
		await frames()
		var usec := best_usec(terrain.heightmap.set_region.bind(area, heights), 1)
		await RenderingServer.frame_post_draw
		times.append(usec + terrain.get_stats().update_usec)
	terrain.heightmap.set_region(area, original)
	viewport.queue_free()
	times.sort()
	return times[30]
