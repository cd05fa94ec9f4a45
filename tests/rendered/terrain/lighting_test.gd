# renderers: forward_plus, mobile, gl_compatibility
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
