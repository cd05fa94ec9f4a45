# renderers: forward_plus, mobile, gl_compatibility
# timeout: 900
extends Benchmark
## What a frame costs under a sun with shadows, on 4,096² samples of 1 m with 400 m of relief.
## A software driver gets a small picture and few frames, so there only the counts mean anything.

const Stage := preload("../rendered/terrain/stage.gd")
const RELIEF := 400.0
## Each camera's place over the ground, and its pitch. All head along (+x, -z).
const VIEWS := [[Vector3(0, 2, 0), -5], [Vector3(-1500, 300, 1500), -15], [Vector3(0, 2500, 0), -80]]
## For eight layers, on an NVIDIA H100 and Forward+, in milliseconds.
const TEXTURED_TARGETS := [7.7, 7.1, 6.5]
const FLAT_CODE := """
void vertex() { cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV); }
void fragment() { ALBEDO = vec3(0.3, 0.4, 0.2); }
"""

var _stage: Stage
var _is_software := RenderingServer.get_video_adapter_name().begins_with("llvmpipe")


func _ready() -> void:
	var map := CdlodHeightmap.from_noise(Vector2i(4096, 4096), 7)
	_stage = Stage.new(self, map, Vector2i(160, 90) if _is_software else Vector2i(1920, 1080))
	_stage.terrain.height_scale = RELIEF / (map.get_height_range().y - map.get_height_range().x)
	_stage.camera.far = 8000.0
	_stage.add_daylight(Vector2(-30.0, 40.0)).directional_shadow_max_distance = 1000.0
	RenderingServer.viewport_set_measure_render_time(_stage.get_viewport_rid(), true)


func bench_shadow_triangles() -> void:
	for view: Array in VIEWS:
		await _look(view)
		var count := func(what: int) -> int: return _stage.get_render_info(Viewport.RENDER_INFO_TYPE_SHADOW, what)
		var thousands: float = count.call(Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME) / 1000.0
		check(_stage.terrain.get_stats().patches > 0)
		report_limit("%d m up: shadow triangles" % view[0].y, thousands, "thousand", 400.0)
		var calls: int = count.call(Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
		# Compatibility does not count them.
		if calls > 0:
			report_limit("%d m up: shadow draw calls" % view[0].y, calls, "")


func bench_frames() -> void:
	remark("On %s, at %s" % [RenderingServer.get_video_adapter_name(), _stage.size])
	_stage.terrain.visible = false
	await _report_views("empty scene")
	_stage.terrain.visible = true
	_stage.terrain.material = Stage.material_of(FLAT_CODE)
	await _report_views("one flat colour")
	_stage.terrain.material = null
	await _report_views("the default look")

	var times := {}
	_stage.terrain.layer_resolution = 64 if _is_software else 1024
	for count: int in [4, 8, 32]:
		_stage.terrain.ground_layers = _textured_layers(count)
		times[count] = await _report_views("%d textured layers" % count, count == 8 and not _is_software)
	for index: int in VIEWS.size():
		report_limit("%d m up: 32 layers over 4" % VIEWS[index][0].y, times[32][index] / times[4][index], "x", 1.1)


func _report_views(look: String, has_targets := false) -> Array[float]:
	var times: Array[float] = []
	for index: int in VIEWS.size():
		await _look(VIEWS[index])
		check_equal(_stage.terrain.get_stats().patches > 0, _stage.terrain.visible)
		times.append(await _frame_time())
		var target: float = TEXTURED_TARGETS[index] if has_targets else INF
		report_limit("%d m up: %s" % [VIEWS[index][0].y, look], times[-1], "ms", target)
	return times


func _look(view: Array) -> void:
	_stage.camera.position = view[0] + Vector3.UP * _stage.terrain.get_height(view[0])
	_stage.camera.rotation_degrees = Vector3(view[1], -45, 0)
	# The engine compiles the final shaders in the background, and tells a frame's time some frames after it.
	for _frame: int in 6 if _is_software else 60:
		await RenderingServer.frame_post_draw


## The median time on the GPU. OpenGL ES reports none, so there it is the mean time of a whole frame.
func _frame_time() -> float:
	var times: Array[float] = []
	# Reading the picture waits for the GPU, which OpenGL would let fall many frames behind.
	await _stage.picture()
	var start := Time.get_ticks_usec()
	for _frame: int in 3 if _is_software else 81:
		await RenderingServer.frame_post_draw
		times.append(RenderingServer.viewport_get_measured_render_time_gpu(_stage.get_viewport_rid()))
	_stage.get_texture().get_image()
	times.sort()
	return times[times.size() / 2] if times[0] > 0.0 else (Time.get_ticks_usec() - start) / 1000.0 / times.size()


## Each has textures of its own, and a rule. The relief is cut into a band for every four, which lie in it as grass,
## soil, rock and snow would.
func _textured_layers(count: int) -> Array[CdlodLayer]:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.05
	var albedo := noise.get_image(_stage.terrain.layer_resolution, _stage.terrain.layer_resolution)
	var normal: Image = albedo.duplicate()
	normal.bump_map_to_normal_map(4.0)

	var lowest := _stage.terrain.heightmap.get_height_range().x * _stage.terrain.height_scale
	var layers: Array[CdlodLayer] = []
	for index: int in count:
		var layer := CdlodLayer.new()
		layer.albedo_texture = ImageTexture.create_from_image(albedo)
		layer.normal_texture = ImageTexture.create_from_image(normal)
		layer.automatic = true
		layer.slope_range = [Vector2(0, 90), Vector2(25, 90), Vector2(38, 90), Vector2(0, 40)][index % 4]
		var share := (index / 4 + (0.72 if index % 4 == 3 else 0.0)) / (count / 4)
		layer.height_range.x = lowest + RELIEF * share if share > 0.0 else -INF
		layers.append(layer)
	return layers
