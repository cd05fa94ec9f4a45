# renderers: forward_plus
# timeout: 1200
extends Benchmark
## Maps larger than memory: opening them, flying over them, and writing them.

const FILE_SIDE := 65_536
## The file is rough this far from its middle row, which is as far as full detail is ever drawn, and flat beyond.
const ROUGH_REACH := 2048
const PATH := "user://world_bench.qland"
const SMALL_PATH := "user://world_bench_small.qland"
const MIB := 1024.0 * 1024.0
## 300 cells a second, at 60 frames a second.
const CELLS_A_FRAME := 5
const FLIGHT := 100_000
## The workers get only a fifth of the time that such frames would give them.
const FRAME_USEC := 3300

var _viewport := SubViewport.new()
var _camera := Camera3D.new()


## Whole metres of mountains that repeat with every page, so that a script can keep up with the writer.
class Tiled:
	var reach: int
	var _pattern := CdlodHeightmap.from_noise(Vector2i(256, 256)).get_region(Rect2i(0, 0, 256, 256))
	var _answers := {}
	var _mutex := Mutex.new()

	func _init(rough_reach: int) -> void:
		reach = rough_reach

	func heights(first: Vector2i, step: int, count: Vector2i) -> PackedFloat32Array:
		var rough_rows := Vector2i(FILE_SIDE / 2 - reach - first.y, FILE_SIDE / 2 + reach - first.y).clampi(0, count.y)
		var key := [first % 256, step, count, rough_rows]
		_mutex.lock()
		if key not in _answers:
			var answer := PackedFloat32Array()
			for z in count.y:
				for x in count.x:
					var at := (first + step * Vector2i(x, z)) % 256
					answer.append(
						roundf(_pattern[at.y * 256 + at.x] * 8.0) * int(z >= rough_rows.x and z < rough_rows.y)
					)
			_answers[key] = answer
		var known: PackedFloat32Array = _answers[key]
		_mutex.unlock()
		return known

	func map(side: int) -> CdlodHeightmap:
		return CdlodHeightmap.from_generator(Vector2i(side, side), heights, Vector2(0, 256))


func _ready() -> void:
	_viewport.size = Vector2i(160, 90)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_camera.far = 8000.0
	_viewport.add_child(_camera)
	add_child(_viewport)


func bench_writing() -> void:
	var rates := []
	for side: int in [4096, 16_384]:
		var cost := await _write(Tiled.new(FILE_SIDE).map(side), PATH)
		rates.append(cost.x / side / side)
		report_limit("%d²: writing, a million samples" % side, rates[-1] * 1000.0, "ms")
		report_limit("%d²: writing, the most memory" % side, cost.y / MIB, "MiB", 1000.0)
	report_limit("A sample's growth in time from 4096² to 16384²", rates[1] / rates[0], "times", 1.25)
	DirAccess.remove_absolute(PATH)


func bench_sizes() -> void:
	var tiles := range(4).map(
		func(tile: int) -> String: return shared_data_path("tiles/los_angeles_tile_%d.tif" % tile)
	)
	for real: Array in [
		["bigtujunga.tif", [shared_data_path("bigtujunga.tif")], 1.15], ["Four joined tiles", tiles, 3.6]
	]:
		if "" in real[1]:
			return skip("QUADLAND_DATA has no real files")
		var map := CdlodHeightmap.from_files(real[1])
		check_equal(map.save_paged(SMALL_PATH).wait(), OK)
		var bytes := FileAccess.open(SMALL_PATH, FileAccess.READ).get_length()
		report_limit(real[0] + ": a sample", float(bytes) / map.get_size().x / map.get_size().y, "bytes", real[2])
	DirAccess.remove_absolute(SMALL_PATH)


func bench_opening_and_flying() -> void:
	var cost := await _write(Tiled.new(ROUGH_REACH).map(FILE_SIDE), PATH)
	report_limit("65536²: writing, in %d s; the most memory" % (cost.x / 1e6), cost.y / MIB, "MiB", 1000.0)
	check_equal(CdlodHeightmap.from_noise(Vector2i(1024, 1024)).save_paged(SMALL_PATH).wait(), OK)
	var worlds := {"65536²": _open.bind(PATH), "Endless": func(): return CdlodHeightmap.from_endless_noise()}

	# This one compiles the shader, and keeps it.
	var keeper := _add_terrain(CdlodHeightmap.new())
	await capture(_viewport)
	OS.delay_msec(5000)
	keeper.hide()
	var small_usec := await _first_picture_usec(_open.bind(SMALL_PATH))
	for world: String in worlds:
		var usec := await _first_picture_usec(worlds[world])
		var job := "%s: a first picture, in %d ms against %d" % [world, usec / 1000, small_usec / 1000]
		report_limit(job, usec / small_usec, "times", 2.0)
	for world: String in worlds:
		await _fly(world, worlds[world].call())
	DirAccess.remove_absolute(PATH)
	DirAccess.remove_absolute(SMALL_PATH)


## The microseconds, and the most bytes that the process grew by.
func _write(map: CdlodHeightmap, path: String) -> Vector2:
	var before := resident_bytes()
	var most := before
	var start := Time.get_ticks_usec()
	var job := map.save_paged(path)
	while not job.is_finished():
		OS.delay_msec(5)
		most = maxf(most, resident_bytes())
	var usec := Time.get_ticks_usec() - start
	check_equal(await job.finished, OK)
	return Vector2(usec, most - before)


func _first_picture_usec(open: Callable) -> float:
	var best := INF
	_camera.transform = Transform3D(Basis(Vector3.RIGHT, -1.2), Vector3.UP * 2000.0)
	for _turn in 5:
		await frames(3)
		var start := Time.get_ticks_usec()
		var terrain := _add_terrain(open.call())
		await capture(_viewport)
		best = minf(best, Time.get_ticks_usec() - start)
		check(terrain.get_stats().patches > 0)
		terrain.free()
	return best


## East and back, low over the ground, with a floating origin. The picture is left undrawn, as in `terrain_bench.gd`.
func _fly(world: String, map: CdlodHeightmap) -> void:
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	RenderingServer.viewport_set_active(get_tree().root.get_viewport_rid(), false)
	var before := resident_bytes()
	var terrain := _add_terrain(map)
	var times := PackedInt32Array()
	var memory := PackedFloat64Array()
	for flown in range(0, FLIGHT, CELLS_A_FRAME):
		var start := Time.get_ticks_usec()
		var column := int(pingpong(flown, 60_000)) - 30_000
		terrain.origin_cell = Vector2i(snappedi(column, 1024), 0)
		_camera.position = Vector3(column - terrain.origin_cell.x, 0, 0)
		_camera.position.y = terrain.get_height(_camera.position) + 30.0
		_camera.rotation.y = PI / 2.0 * (-1.0 if flown < 60_000 else 1.0)
		if flown == 0:
			await until_loaded(terrain)
		await RenderingServer.frame_post_draw
		times.append(terrain.get_stats().update_usec)
		if flown % 1000 == 0:
			memory.append(resident_bytes() - before)
		OS.delay_usec(maxi(start + FRAME_USEC - Time.get_ticks_usec(), 1))
	await frames()
	terrain.free()

	times.sort()
	report_limit(world + ": an update in flight, the median", times[times.size() / 2], "µs")
	report_limit(world + ": its 99th percentile", times[times.size() * 99 / 100], "µs", 8 * 115)
	var most := func(samples: PackedFloat64Array) -> float: return Array(samples).max() / MIB
	report_limit(world + ": the most memory in the first half", most.call(memory.slice(0, 50)), "MiB")
	report_limit(world + ": and in the second", most.call(memory.slice(50)), "MiB", (256 + 128) * 1.25)


func _open(path: String) -> CdlodHeightmap:
	return CdlodHeightmap.load_file(path)


func _add_terrain(map: CdlodHeightmap) -> CdlodTerrain:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	_viewport.add_child(terrain)
	return terrain
