# renderers: forward_plus, gl_compatibility
# timeout: 900
extends Benchmark
## What drawing costs, on samples of 1 m with 400 m of relief, at the default settings.

const SIDE := 4096
const TEN_TIMES_SIDE := 12953
const RELIEF := 400.0

var viewport := SubViewport.new()
var camera := Camera3D.new()


func _ready() -> void:
	viewport.size = Vector2i(160, 90)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.far = 8000.0
	viewport.add_child(camera)
	add_child(viewport)


## First, while the allocator has no freed memory, as a game's loading has none. A software driver's copies into its
## textures are part of our time.
func bench_from_heights_to_ready() -> void:
	# This one pays for compiling the shader, which goes on in the background.
	await _add_terrain(65)
	OS.delay_msec(5000)
	for side: int in [SIDE, TEN_TIMES_SIDE]:
		var size := Vector2i(side, side)
		var heights := PackedFloat32Array(range(side))
		while heights.size() < side * side:
			heights.append_array(heights.slice(0, side * side - heights.size()))
		_touch_memory(6 * 4 * heights.size())

		var terrain := CdlodTerrain.new()
		terrain.collision_enabled = false
		var prepare := func() -> void:
			terrain.heightmap = CdlodHeightmap.from_heights(size, heights)
			viewport.add_child(terrain)
		var usec := best_usec(prepare, 1)
		await _drawn_frames(1)
		check(terrain.get_stats().texture_bytes > 0)
		usec += terrain.get_stats().update_usec
		report_limit("%d²: from heights to ready to draw" % side, usec / 1000.0, "ms")
		terrain.free()


## The counts are the engine's own.
func bench_draw_calls_and_triangles() -> void:
	var terrain := await _add_terrain(SIDE)
	for view: Array in [
		[Vector3(0, 2, 0), -5, 130], [Vector3(-1500, 300, 1500), -15, 100], [Vector3(0, 2500, 0), -80, 50]
	]:
		_look(terrain, view[0], view[1])
		await _drawn_frames(3)
		var info := func(what: int) -> int: return viewport.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, what)
		var triangles: int = info.call(Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
		check_equal(terrain.get_stats().triangles, triangles)
		report_limit("%d m up: draw calls" % view[0].y, info.call(Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME), "", 4)
		report_limit("%d m up: triangles" % view[0].y, triangles / 1000.0, "thousand", view[2])


func bench_textures() -> void:
	# The built-in layers' textures take as much on any map, and the budget is only for pages.
	var smallest := await _add_terrain(2)
	var fixed: int = smallest.get_stats().texture_bytes
	smallest.free()
	report_limit("Textures that every terrain has", fixed / 1024.0 / 1024.0, "MiB")
	for side: int in [SIDE, TEN_TIMES_SIDE]:
		var terrain := await _add_terrain(side)
		var bytes: float = terrain.get_stats().texture_bytes - fixed
		# The smaller map is all on the GPU. The larger is paged.
		check(bytes >= 4.0 * side * side if side == SIDE else bytes > 0.0 and bytes <= 128 << 20)
		report_limit("%d²: textures, a sample" % side, bytes / side / side, "bytes", 5.5 if side == SIDE else INF)
		terrain.free()


## The picture is left undrawn: a software renderer would empty the processor's caches, which a GPU does not.
func bench_updates_and_edits() -> void:
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var updates := {}
	var edits := {}
	for side: int in [1024, SIDE, 8192, TEN_TIMES_SIDE]:
		var terrain := await _add_terrain(side)
		updates[side] = await _median_of_frames(_fly.bind(terrain), terrain)
		report_limit("%d²: an update" % side, updates[side], "µs")

		await _loaded(terrain)
		var uploaded: int = terrain.get_stats().uploaded_bytes
		await _drawn_frames(5)
		check_equal(terrain.get_stats().uploaded_bytes, uploaded, "nothing is uploaded while nothing moves")

		var area := Rect2i(Vector2i.ONE * (side / 2 / 512 * 512 + 100), Vector2i(32, 32))
		var heights := terrain.heightmap.get_region(area)
		edits[side] = await _median_of_frames(
			func(_frame: int) -> void: terrain.heightmap.set_region(area, heights), terrain
		)
		check(terrain.get_stats().uploaded_bytes > uploaded)
		report_limit("%d²: a 32 x 32 edit and its update" % side, edits[side], "µs")
		terrain.free()
	report_limit("An update's growth from 1024² to 8192²", updates[8192] / updates[1024], "times", 2.5)
	report_limit("An edit's growth from 1024² to 8192²", edits[8192] / edits[1024], "times", 2.0)


func bench_updates_between_software_frames() -> void:
	var terrain := await _add_terrain(SIDE)
	var usec := await _median_of_frames(_fly.bind(terrain), terrain)
	check(terrain.get_stats().patches > 0)
	report_limit("An update with cold caches", usec, "µs")


## A virtual machine pays several times more for a page that it has not used lately.
func _touch_memory(byte_count: int) -> void:
	var words := PackedInt64Array()
	words.resize(byte_count / 8)
	words.fill(1)


func _fly(frame: int, terrain: CdlodTerrain) -> void:
	_look(terrain, Vector3(frame, 2, -frame), -5)


func _add_terrain(side: int) -> CdlodTerrain:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(side, side))
	var heights := terrain.heightmap.get_height_range()
	terrain.height_scale = RELIEF / (heights.y - heights.x)
	viewport.add_child(terrain)
	await _loaded(terrain)
	return terrain


func _loaded(terrain: CdlodTerrain) -> void:
	await _drawn_frames(1)
	await until_loaded(terrain)


## `offset.y` is the height over the ground. The camera heads along (+x, -z).
func _look(terrain: CdlodTerrain, offset: Vector3, pitch: float) -> void:
	camera.position = offset + Vector3.UP * terrain.get_height(offset)
	camera.rotation_degrees = Vector3(pitch, -45, 0)


## The microseconds that a change and the update after it take.
func _median_of_frames(change: Callable, terrain: CdlodTerrain) -> float:
	var times: Array[float] = []
	for frame: int in 61:
		var usec := best_usec(change.bind(frame), 1)
		await _drawn_frames(1)
		times.append(usec + terrain.get_stats().update_usec)
	times.sort()
	return times[30]


func _drawn_frames(count: int) -> void:
	for _frame: int in count:
		await RenderingServer.frame_post_draw
	await frames()
