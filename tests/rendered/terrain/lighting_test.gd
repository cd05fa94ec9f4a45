# renderers: forward_plus, mobile, gl_compatibility
# timeout: 300
extends TestCase
## Normals and shadows.

const Stage := preload("stage.gd")
const SHADED := Vector3(0.0, 0.0, -25.0)
const SUNNY := Vector3(0.0, 0.0, -95.0)
const LIT_CODE := """
void vertex() { cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV); }
void fragment() { NORMAL = cdlod_to_view(cdlod_normal(UV), VIEW_MATRIX * MODEL_MATRIX); }
"""
## Green where the normal, in the world, is the expected one.
const NORMAL_CODE := """
render_mode unshaded;
uniform vec3 expected;
void vertex() { cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV); }
void fragment() {
	vec3 of_pixel = cdlod_to_view(cdlod_normal(UV), VIEW_MATRIX * MODEL_MATRIX);
	ALBEDO = distance(mat3(INV_VIEW_MATRIX) * of_pixel, expected) < 0.01 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}
"""


func test_a_ridge_behind_the_camera_casts_its_shadow_into_view() -> void:
	var stage := await _stage_before_a_wall(220)
	check((await stage.color_at(SHADED)).g < 0.1)
	check((await stage.color_at(SUNNY)).g > 0.4)
	var stats := stage.terrain.get_stats()
	check(stats.patches < 0.5 * stats.selected_patches, "the ridge is culled")
	stage.terrain.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	check((await stage.color_at(SHADED)).g > 0.4)
	stage.terrain.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	check_equal(Stage.count(await stage.picture()), 64 * 64)


func test_double_sided_shadows_stop_light_that_enters_under_the_rim() -> void:
	var stage := await _stage_before_a_wall(257)
	var near_the_wall := Vector3(0.0, 0.0, 12.0)
	stage.camera.position.z = 30.0
	check((await stage.color_at(near_the_wall)).g > 0.4)
	stage.terrain.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
	check((await stage.color_at(near_the_wall)).g < 0.1)


func test_batches_cast_the_shadows_of_the_whole_with_fewer_triangles() -> void:
	var stage := _lit_stage(CdlodHeightmap.from_noise(Vector2i(1025, 1025), 7))
	stage.terrain.height_scale = 2.0
	stage.terrain.rotation.y = 0.5
	stage.terrain.patch_size = 8
	stage.terrain.detail_range = 48.0
	var sun := stage.add_sun(Vector3(0.6, -0.25, -1.0))
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 400.0
	RenderingServer.directional_shadow_atlas_set_size(512, true)
	var batched := stage.terrain.material
	# A shader that asks for its level gets one batch, in which the answer is right.
	var whole := Stage.material_of(LIT_CODE.replace("UV); }", "UV); UV2.x = float(cdlod_level(INSTANCE_ID)); }"))
	var triangles := [0, 0]
	await stage.picture()
	for step in 3:
		stage.terrain.origin_cell = Vector2i(90, -40) * step
		stage.camera.position = Vector3.UP * (stage.terrain.get_height(Vector3.ZERO) + 25.0)
		stage.camera.rotation = Vector3(-0.3, 2.2 * step, 0.0)
		var pictures := []
		for index in 2:
			stage.terrain.material = [whole, batched][index]
			pictures.append((await stage.picture()).get_data())
			triangles[index] += stage.get_render_info(
				Viewport.RENDER_INFO_TYPE_SHADOW, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
			)
		check(pictures[0] == pictures[1], "step %d" % step)
		stage.terrain.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		check((await stage.picture()).get_data() != pictures[1], "there are shadows in view")
		stage.terrain.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	check(triangles[1] > 0 and triangles[1] < 0.6 * triangles[0], str(triangles))


func test_a_lamp_draws_its_shadows_again_after_an_edit() -> void:
	var stage := _lit_stage(Stage.flat_map(65))
	# With these, the edit changes no box.
	for corner: Vector2i in [Vector2i(1, 1), Vector2i(63, 1), Vector2i(1, 63), Vector2i(63, 63)]:
		stage.terrain.heightmap.set_region(Rect2i(corner, Vector2i.ONE), [9.0])
	var lamp := SpotLight3D.new()
	lamp.spot_range = 60.0
	lamp.spot_attenuation = 0.0
	lamp.light_energy = 4.0
	lamp.shadow_enabled = true
	lamp.transform = Transform3D(Basis(Vector3.RIGHT, -0.4), Vector3(0.0, 8.0, 12.0))
	stage.add_child(lamp)
	stage.positional_shadow_atlas_size = 512
	stage.look_down(32.0)
	await frames(3)
	check((await stage.color_at(Vector3(0.0, 0.0, -8.0))).g > 0.4)
	stage.terrain.heightmap.set_region(Rect2i(24, 32, 17, 3), Stage.filled(17 * 3, 8.0))
	check((await stage.color_at(Vector3(0.0, 0.0, -8.0))).g < 0.1)


func test_normals_are_true_near_and_far_under_any_scale() -> void:
	var map := Stage.map_of(Vector2i(513, 257), func(x: int, z: int) -> float: return 0.3 * x - 0.1 * z)
	map.cell_size = Vector2(1.0, 2.0)
	var stage := Stage.new(self, map)
	stage.terrain.height_scale = 1.5
	stage.terrain.basis = Basis(Vector3.UP, 0.6) * Basis.from_scale(Vector3(2.0, 0.5, 1.0))
	stage.terrain.material = Stage.material_of(NORMAL_CODE)
	stage.terrain.material.set_shader_parameter("expected", stage.terrain.get_normal(Vector3.ZERO))
	for width: float in [6.0, 130.0, 1300.0]:
		stage.look_down(width, Vector3.UP * 500.0)
		var image: Image = await stage.picture()
		check(Stage.count(image, Color.GREEN) > 1000 and Stage.count(image, Color.RED) == 0, "over %s m" % width)


func test_coarse_triangles_are_lit_by_the_fine_heights() -> void:
	var stage := _lit_stage(Stage.map_of(Vector2i(65, 65), func(x: int, _z: int) -> float: return sin(x * TAU / 8.0)))
	stage.add_sun(Vector3(1.0, -0.8, 0.0))
	stage.terrain.viewers = [stage.add_target(Vector3.UP * 10000.0)]
	stage.look_down(32.0)
	check((await stage.color_at(Vector3.ZERO)).g > 0.9, "facing the sun")
	check((await stage.color_at(Vector3(4.0, 0.0, 0.0))).g < 0.4, "facing away")
	check_equal(stage.terrain.get_stats().patches, 1)


func test_the_default_material_and_the_debug_views_draw() -> void:
	var stage := Stage.new(self, CdlodHeightmap.from_noise(Vector2i(257, 257)))
	stage.terrain.material = null
	stage.look_down(250.0, Vector3(0.0, stage.terrain.heightmap.get_height_range().y + 1.0, 0.0))
	var seen := []
	for view in CdlodTerrain.DEBUG_VIEW_WIREFRAME + 1:
		stage.terrain.debug_view = view
		var image: Image = await stage.picture()
		check_equal(Stage.count(image), 0)
		check(image.get_data() not in seen, "view %d is like no other" % view)
		seen.append(image.get_data())


func _lit_stage(map: CdlodHeightmap) -> Stage:
	var stage := Stage.new(self, map)
	stage.environment.ambient_light_color = Color.BLACK
	stage.terrain.material = Stage.material_of(LIT_CODE)
	return stage


## The camera looks north. Behind it, rows 200 up to `end_row` are 40 m high, with a low sun behind them.
func _stage_before_a_wall(end_row: int) -> Stage:
	var stage := _lit_stage(Stage.flat_map(257))
	stage.terrain.heightmap.set_region(Rect2i(0, 200, 257, end_row - 200), Stage.filled(257 * (end_row - 200), 40.0))
	var sun := stage.add_sun(Vector3(0.0, -0.3, -1.0))
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 150.0
	stage.camera.position = Vector3(0.0, 15.0, 10.0)
	stage.camera.look_at(Vector3(0.0, 0.0, -30.0))
	RenderingServer.directional_shadow_atlas_set_size(512, true)
	# Mobile and Compatibility draw no shadow in the frame that makes the atlas.
	await stage.picture()
	return stage
