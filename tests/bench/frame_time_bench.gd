# renderers: forward_plus, mobile, gl_compatibility
# timeout: 900
extends Benchmark
## What a frame costs under a sun with shadows, on 4,096² samples of 1 m with 400 m of relief.
## A software driver gets a small picture and few frames, so there only the counts mean anything.

const Stage := preload("../rendered/terrain/stage.gd")
const SHADER_PATH := "res://addons/quadland/shaders/terrain.gdshader"
const RELIEF := 400.0
## Each camera's place over the ground, and its pitch. All head along (+x, -z).
const VIEWS := [[Vector3(0, 2, 0), -5], [Vector3(-1500, 300, 1500), -15], [Vector3(0, 2500, 0), -80]]
## For an NVIDIA H100 on Forward+, in milliseconds.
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
	_stage.terrain.material = null
	for view: Array in VIEWS:
		await _look(view)
		var count := func(what: int) -> int: return _stage.get_render_info(Viewport.RENDER_INFO_TYPE_SHADOW, what)
		var thousands: float = count.call(Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME) / 1000.0
		check(_stage.terrain.get_stats().patches > 0)
		report_limit("%d m up: shadow triangles" % view[0].y, thousands, "thousand", 400.0)
		report_limit("%d m up: shadow draw calls" % view[0].y, count.call(Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME), "")


func bench_frames() -> void:
	remark("On %s, at %s" % [RenderingServer.get_video_adapter_name(), _stage.size])
	var looks := {
		"empty scene": null,
		"one flat colour": Stage.material_of(FLAT_CODE),
		"the default look": null,
		"four textured layers": _textured_material(),
	}
	for look: String in looks:
		_stage.terrain.visible = look != "empty scene"
		_stage.terrain.material = looks[look]
		for index: int in VIEWS.size():
			await _look(VIEWS[index])
			check_equal(_stage.terrain.get_stats().patches > 0, _stage.terrain.visible)
			var target: float = TEXTURED_TARGETS[index] if "textured" in look and not _is_software else INF
			await _report_time("%d m up: %s" % [VIEWS[index][0].y, look], target)


func _look(view: Array) -> void:
	_stage.camera.position = view[0] + Vector3.UP * _stage.terrain.get_height(view[0])
	_stage.camera.rotation_degrees = Vector3(view[1], -45, 0)
	# The engine compiles the final shaders in the background.
	for _frame: int in 3 if _is_software else 60:
		await RenderingServer.frame_post_draw


func _report_time(job: String, target: float) -> void:
	var times: Array[float] = []
	# Reading the picture waits for the GPU, which OpenGL would let fall many frames behind.
	await _stage.picture()
	var start := Time.get_ticks_usec()
	for _frame: int in 3 if _is_software else 81:
		await RenderingServer.frame_post_draw
		times.append(RenderingServer.viewport_get_measured_render_time_gpu(_stage.get_viewport_rid()))
	times.sort()
	if times[0] > 0.0:
		report_limit(job, times[times.size() / 2], "ms on the GPU", target)
	else:
		# OpenGL ES reports no time of its own.
		_stage.get_texture().get_image()
		report_limit(job, (Time.get_ticks_usec() - start) / 1000.0 / times.size(), "ms a frame", target)


func _textured_material() -> ShaderMaterial:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.05
	var side := 64 if _is_software else 1024
	var albedo := noise.get_image(side, side)
	albedo.convert(Image.FORMAT_RGBA8)
	var normal: Image = albedo.duplicate()
	normal.bump_map_to_normal_map(4.0)

	var material := ShaderMaterial.new()
	material.shader = load(SHADER_PATH)
	material.set_shader_parameter("layer_albedo", _four_layers_of(albedo))
	material.set_shader_parameter("layer_normal", _four_layers_of(normal))
	return material


func _four_layers_of(image: Image) -> Texture2DArray:
	image.generate_mipmaps()
	var layers := Texture2DArray.new()
	layers.create_from_images([image, image, image, image])
	return layers
