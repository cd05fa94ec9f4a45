# renderers: forward_plus, gl_compatibility
extends TestCase
## What is drawn is the surface that `get_height` knows, before and after edits, with its holes open.

const Stage := preload("stage.gd")
## Green where the drawn height is within a millimetre of this pixel's in `expected`.
const HEIGHT_CODE := """
render_mode unshaded;
uniform sampler2D expected : filter_nearest;
varying float height;
void vertex() {
	cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV);
	height = (MODEL_MATRIX * vec4(VERTEX, 1.0)).y;
}
void fragment() {
	ALBEDO = abs(height - texture(expected, SCREEN_UV).r) <= 0.001 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}
"""
const HOLED_CODE := """
render_mode unshaded;
void vertex() { cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV); }
void fragment() {
#ifdef CDLOD_HOLES
	if (cdlod_is_hole(UV)) { discard; }
#endif
	ALBEDO = vec3(0.0, 1.0, 0.0);
}
"""


func test_a_checkerboard_agrees_with_get_height_inside_its_cells() -> void:
	var map := Stage.map_of(Vector2i(26, 34), func(x: int, z: int) -> float: return (x + z) % 2 * 2.0 - 1.0)
	map.cell_size = Vector2(4.0, 3.0)
	var stage := Stage.new(self, map)
	stage.terrain.material = Stage.material_of(HEIGHT_CODE)
	stage.terrain.height_scale = 0.9
	stage.terrain.transform = Transform3D(
		Basis(Vector3.UP, 0.4).scaled(Vector3(1.2, 0.8, 1.2)), Vector3(9.0, 20.0, -4.0)
	)
	for eye: Vector3 in [Vector3(9.0, 30.0, -4.0), Vector3(40.0, 30.0, 11.0)]:
		stage.look_down(8.0, eye)
		check_equal(await _agreeing_pixels(stage), 64 * 64)


func test_edits_are_drawn_in_the_next_frame_and_upload_only_their_tiles() -> void:
	var stage := Stage.new(self, Stage.flat_map(2049))
	var terrain := stage.terrain
	terrain.material = Stage.material_of(HEIGHT_CODE)
	stage.look_down(8.0)
	await stage.picture()

	for stroke in 20:
		terrain.sculpt(Vector3(0.1 * stroke, 0.0, 0.0), 9.0, 0.1)
	var before: int = terrain.get_stats().uploaded_bytes
	check_equal(await _agreeing_pixels(stage), 64 * 64, "across four tiles")
	var four_tiles: int = terrain.get_stats().uploaded_bytes - before
	check(four_tiles > 0 and four_tiles < terrain.get_stats().texture_bytes / 4 + 10000, "%d bytes" % four_tiles)

	before = terrain.get_stats().uploaded_bytes
	terrain.heightmap.set_region(Rect2i(100, 100, 32, 32), Stage.filled(1024, 5.0))
	await stage.picture()
	check_near(terrain.get_stats().uploaded_bytes - before, four_tiles / 4.0, 10000.0, "one tile")


func test_nothing_is_uploaded_while_nothing_moves() -> void:
	var stage := Stage.new(self, Stage.flat_map(257))
	stage.look_down(50.0)
	await stage.picture()
	var before: int = stage.terrain.get_stats().uploaded_bytes
	await frames(5)
	check_equal(stage.terrain.get_stats().uploaded_bytes, before)
	stage.camera.position.x += 1.0
	await stage.picture()
	check(stage.terrain.get_stats().uploaded_bytes > before)


func test_a_hole_is_open_exactly_where_get_height_has_none() -> void:
	var stage := Stage.new(self, Stage.flat_map(9))
	stage.look_down(7.0, Vector3(0.013, 50.0, 0.037))
	for material: ShaderMaterial in [null, Stage.material_of(HOLED_CODE)]:
		stage.terrain.material = material
		check_equal(Stage.count(await stage.picture()), 0)
		stage.terrain.heightmap.set_region(Rect2i(3, 4, 1, 1), [NAN])
		var image: Image = await stage.picture()
		check(Stage.count(image) > 200)
		for y in 64:
			for x in 64:
				var is_open := image.get_pixel(x, y).is_equal_approx(Stage.BACKGROUND)
				check_equal(is_open, is_nan(_height_under(stage, x, y)), "pixel %d, %d" % [x, y])
		stage.terrain.heightmap.set_region(Rect2i(3, 4, 1, 1), [0.0])


func test_a_hole_keeps_its_size_among_coarse_triangles() -> void:
	var stage := Stage.new(self, Stage.flat_map(513))
	stage.terrain.material = Stage.material_of(HOLED_CODE)
	stage.terrain.heightmap.set_region(Rect2i(256, 256, 1, 1), [NAN])
	stage.terrain.viewers = [stage.add_target(Vector3.UP * 10000.0)]
	stage.look_down(8.0, Vector3(0.013, 50.0, 0.037))
	check_near(Stage.count(await stage.picture()), 3 * 64, 12.0, "three cells, of 64 pixels each")


func _agreeing_pixels(stage: Stage) -> int:
	var expected := Image.create(64, 64, false, Image.FORMAT_RF)
	for y in 64:
		for x in 64:
			expected.set_pixel(x, y, Color(_height_under(stage, x, y), 0.0, 0.0))
	stage.terrain.material.set_shader_parameter("expected", ImageTexture.create_from_image(expected))
	return Stage.count(await stage.picture(), Color.GREEN)


func _height_under(stage: Stage, x: int, y: int) -> float:
	return stage.terrain.get_height(stage.camera.project_ray_origin(Vector2(x + 0.5, y + 0.5)))
