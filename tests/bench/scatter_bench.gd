# renderers: forward_plus
# timeout: 1200
extends Benchmark
## Placing instances, and streaming them in a fast flight.

const Flora := preload("res://common/flora/flora.gd")

const MIB := 1024.0 * 1024.0
const SLOPES := Vector2(0, 30)
const HEIGHTS := Vector2(5, 500)
## 100 m/s, at 60 frames a second.
const METRES_A_FRAME := 100.0 / 60.0
const FRAME_USEC := 16_667
const FLIGHT_FRAMES := 3600

var _viewport := SubViewport.new()
var _camera := Camera3D.new()
var _terrain := CdlodTerrain.new()


func _ready() -> void:
	_viewport.size = Vector2i(160, 90)
	_camera.far = 8000.0
	_terrain.collision_enabled = false
	_viewport.add_child(_camera)
	_viewport.add_child(_terrain)
	add_child(_viewport)


func bench_placing() -> void:
	_terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(1025, 1025), 7)
	for density: float in [0.05, 0.25]:
		var scatter := _add_scatter(density, [])
		var area := AABB(Vector3(-400, -1000, -400), Vector3(800, 2000, 800))
		var count := scatter.get_instances(area).size()
		check_near(_place_by_script(area, density, false).size(), count, count * 0.02)
		var ours := best_usec(scatter.get_instances.bind(area)) * 1000.0 / count
		for is_even: bool in [true, false]:
			var rival := best_usec(_place_by_script.bind(area, density, is_even), 1) * 1000.0 / count
			var job := "Placing at %s a m², against %s" % [density, "even spacing" if is_even else "a jittered grid"]
			report(job, ours, rival, "ns", 30.0 if is_even else 0.0)


## Round and round over a million trees and their grass. The picture is left undrawn, as in `terrain_bench.gd`.
func bench_flying() -> void:
	_terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(4097, 4097), 7)
	var scatters := [_add_scatter(1e6 / 4096.0 / 4096.0, [80, 300, 1000]), _add_scatter(6.0, [20, 60])]
	for scatter: CdlodScatter in scatters:
		scatter.slope_range = Vector2(0, 90)
		scatter.height_range = Vector2(-INF, INF)
	RenderingServer.viewport_set_active(get_tree().root.get_viewport_rid(), false)
	var before := resident_bytes()
	var times := [[], []]
	var memory := []
	for frame in FLIGHT_FRAMES:
		var start := Time.get_ticks_usec()
		_camera.position = Vector3(900, 0, 0).rotated(Vector3.UP, frame * METRES_A_FRAME / 900.0)
		_camera.position.y = _terrain.get_height(_camera.position) + 10.0
		if frame == 0:
			await _settle(scatters)
		await RenderingServer.frame_post_draw
		times[0].append(_terrain.get_stats().update_usec)
		times[1].append(_total(scatters, "update_usec"))
		if frame % 100 == 0:
			memory.append((resident_bytes() - before) / MIB)
		OS.delay_usec(maxi(start + FRAME_USEC - Time.get_ticks_usec(), 1))
	var in_flight := _total(scatters, "instances")
	await _settle(scatters)
	check(in_flight > 0)
	var uploaded := _total(scatters, "uploaded_bytes")
	await frames(30)
	RenderingServer.viewport_set_active(get_tree().root.get_viewport_rid(), true)

	times.map(func(list): list.sort())
	var median: float = times[0][FLIGHT_FRAMES / 2]
	report_limit("The terrain's update, the median", median, "µs")
	report_limit("The scatters' updates, the median", times[1][FLIGHT_FRAMES / 2], "µs")
	report_limit("Their 99th percentile", times[1][FLIGHT_FRAMES * 99 / 100], "µs", 10.0 * median)
	report_limit("Instances at the end of the flight, of %d" % _total(scatters, "instances"), in_flight, "")
	report_limit("Uploaded, a frame", uploaded / MIB / FLIGHT_FRAMES, "MiB")
	report_limit("Uploaded by a still camera", _total(scatters, "uploaded_bytes") - uploaded, "bytes", 0.0)
	var first_half: float = memory.slice(0, memory.size() / 2).max()
	report_limit("The most memory in the first half", first_half, "MiB")
	report_limit("And in the second", memory.slice(memory.size() / 2).max(), "MiB", first_half * 1.15)


## The demo's plants, as the engine counts them. On a GPU the times tell too.
func bench_the_demos_meadow() -> void:
	_terrain.heightmap = CdlodHeightmap.from_endless_noise()
	_camera.position.y = _terrain.get_height(Vector3.ZERO) + 1.7
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var rid := _viewport.get_viewport_rid()
	RenderingServer.viewport_set_measure_render_time(rid, true)
	for title: String in ["Bare ground", "With plants"]:
		if title == "With plants":
			Flora.new(_terrain, 3000.0)
		await _settle(_terrain.get_children())
		await frames(4)
		var count := _viewport.get_render_info
		var calls: int = count.call(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
		check(calls > 0)
		report_limit(title + ": draw calls in colour", calls, "")
		report_limit(title + ": a frame on the GPU", RenderingServer.viewport_get_measured_render_time_gpu(rid), "ms")


## The least that a script could do for the same rules. With `is_even`, each point is the roomiest of eight.
func _place_by_script(area: AABB, density: float, is_even: bool) -> Array[Transform3D]:
	var random := RandomNumberGenerator.new()
	var spacing := 1.0 / sqrt(density)
	var side := roundi(area.size.x / spacing)
	var points := PackedVector3Array()
	for z in side:
		for x in side:
			var best := Vector3.ZERO
			var most_room := -1.0
			random.seed = hash(Vector2i(x, z))
			for _try in 8 if is_even else 1:
				var point := area.position + Vector3(x + random.randf(), 0.0, z + random.randf()) * spacing
				var room := INF
				if is_even and z > 1:
					for back: int in [1, side - 1, side, side + 1]:
						room = minf(room, point.distance_squared_to(points[-back]))
				if room > most_room:
					most_room = room
					best = point
			points.append(best)
	var heights := _terrain.get_heights(points)
	var steepest := cos(deg_to_rad(SLOPES.y))
	var placed: Array[Transform3D] = []
	for index in points.size():
		var point := Vector3(points[index].x, heights[index], points[index].z)
		if point.y >= HEIGHTS.x and point.y <= HEIGHTS.y and _terrain.get_normal(point).y >= steepest:
			placed.append(Transform3D(Basis.IDENTITY, point))
	return placed


func _add_scatter(density: float, distances: Array) -> CdlodScatter:
	var scatter := CdlodScatter.new()
	scatter.density = density
	scatter.slope_range = SLOPES
	scatter.height_range = HEIGHTS
	scatter.meshes = distances.map(func(_distance): return PrismMesh.new())
	scatter.distances = distances
	_terrain.add_child(scatter)
	return scatter


func _settle(scatters: Array) -> void:
	await until_loaded(_terrain)
	while scatters.any(func(scatter): return scatter.is_loading()):
		OS.delay_msec(1)


func _total(scatters: Array, figure: String) -> int:
	return scatters.reduce(func(sum, scatter): return sum + scatter.get_stats()[figure], 0)
