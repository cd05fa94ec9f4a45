# renderers: forward_plus
# timeout: 600
extends Benchmark
## What a dab of a brush costs, with the update that draws it, and how large its edits are.

const RADIUS := 64.0
const TURNS := 41
## The middle of a page, and the corner of four, from the middle of a map.
const PLACES := {"on one page": Vector3(128, 0, 128), "across four": Vector3.ZERO}

var _viewport := SubViewport.new()
var _camera := Camera3D.new()


## The picture is left undrawn: a software renderer would empty the processor's caches, which a GPU does not.
func _ready() -> void:
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	_viewport.add_child(_camera)
	add_child(_viewport)


func bench_dabs() -> void:
	var small := await _times(CdlodHeightmap.from_noise(Vector2i(1025, 1025)))
	var large := await _times(_large_map())
	for job: String in small:
		if not job.begins_with("set_region"):
			var edit: float = small["set_region" + job.substr(job.find(","))]
			report_limit("%s: %d µs, over a 32 x 32 edit" % [job, small[job]], small[job] / edit, "times", 4.0)
			report_limit("The same on 65,536², over 1,024²", large[job] / small[job], "times", 2.0)


func bench_the_edits_of_a_crater() -> void:
	var terrain := CdlodTerrain.new()
	terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(129, 129))
	terrain.sculpt(Vector3(0.3, 0, 0.4), 6.0, -2.0)
	check_equal(terrain.heightmap.get_revision(), 1)
	report_limit("A crater of radius 6, across four blocks", terrain.heightmap.get_edits().size(), "bytes", 1000)
	terrain.free()


func _large_map() -> CdlodHeightmap:
	return CdlodHeightmap.from_endless_noise().cropped(Rect2i(0, 0, 65_537, 65_537))


## The median microseconds of each brush and the update after it.
func _times(map: CdlodHeightmap) -> Dictionary:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	map.cell_size = Vector2.ONE
	_camera.position.y = terrain.get_height(Vector3.ZERO) + 2.0
	_viewport.add_child(terrain)
	while terrain.is_loading():
		await frames()
	var times := {}
	for where: String in PLACES:
		var place: Vector3 = PLACES[where]
		var area := Rect2i(terrain.sample_at(place), Vector2i.ZERO).grow(16)
		var heights := map.get_region(area)
		var brushes := {
			set_region = func(_turn): map.set_region(area, heights),
			sculpt = func(_turn): terrain.sculpt(place, RADIUS, 0.1),
			flatten = func(turn): terrain.flatten(place + Vector3.UP * turn, RADIUS, 0.1),
			smooth = func(_turn): terrain.smooth(place, RADIUS, 0.1),
			paint = func(turn): terrain.paint(place, RADIUS, turn % 3, 0.5),
		}
		for brush: String in brushes:
			var revision := map.get_revision()
			times["%s, %s" % [brush, where]] = await _median_usec(brushes[brush], terrain)
			check_equal(map.get_revision(), revision + TURNS, "each turn of %s is an edit" % brush)
	terrain.free()
	return times


## Updates count until the edit is drawn, since pages that have to be fetched again come in a later frame.
func _median_usec(brush: Callable, terrain: CdlodTerrain) -> float:
	var times: Array[float] = []
	for turn in TURNS:
		await frames()
		var uploaded: int = terrain.get_stats().uploaded_bytes
		var usec := best_usec(brush.bind(turn), 1)
		while terrain.get_stats().uploaded_bytes == uploaded:
			await RenderingServer.frame_post_draw
			usec += terrain.get_stats().update_usec
		times.append(usec)
	times.sort()
	return times[TURNS >> 1]
