# renderers: forward_plus, gl_compatibility
# timeout: 600
extends TestCase
## A terrain's own layers, and paint and tint.

const Stage := preload("stage.gd")
## Draws the ground's colours unlit, or the number of its layer as three digits in base 4,
## or green where its normal is the expected one.
const CODE := """
shader_type spatial;
render_mode unshaded;
#include "res://addons/quadland/shaders/layers.gdshaderinc"
uniform bool shows_numbers = false;
uniform vec3 expected_normal;
void fragment() {
	CDLOD_LAYERS(ground);
	if (expected_normal != vec3(0.0)) {
		ALBEDO = vec3(0.0, float(distance(mat3(INV_VIEW_MATRIX) * NORMAL, expected_normal) < 0.01), 0.0);
	} else if (shows_numbers) {
		ALBEDO = pow(vec3((ivec3(ground.layer) >> ivec3(0, 2, 4)) & ivec3(3)) / 3.0, vec3(OUTPUT_IS_SRGB ? 1.0 : 2.2));
	}
}
"""

static var _shader := Shader.new()


func test_the_shader_and_get_layer_at_are_twins() -> void:
	var stage := _stage(CdlodHeightmap.from_noise(Vector2i(301, 290), 3))
	var terrain := stage.terrain
	terrain.material.set_shader_parameter("shows_numbers", true)
	terrain.material.set_shader_parameter("variation", 1.0)
	terrain.material.set_shader_parameter("rock_slope", 30.0)
	terrain.material.set_shader_parameter("snow_line", 0.45)
	terrain.material.set_shader_parameter("soil_line", 0.3)
	terrain.height_scale = 1.3
	terrain.heightmap.cell_size = Vector2(1.0, 1.25)
	terrain.basis = Basis(Vector3.UP, 0.4) * Basis.from_scale(Vector3(1.5, 1.2, 1.5))
	terrain.origin_cell = Vector2i(90, 100)
	var heights := terrain.heightmap.get_height_range() * terrain.height_scale
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var listed := []
	for index in 32:
		listed.append(CdlodLayer.new())
		listed[-1].automatic = index % 5 != 0
		listed[-1].slope_range = Vector2(-10.0, 10.0) + Vector2.ONE * random.randf_range(0.0, 50.0)
		listed[-1].height_range = (
			Vector2(-0.2, 0.2) * heights.y + Vector2.ONE * random.randf_range(heights.x, heights.y)
		)
	for dab in 60:
		var sample := Vector2i(random.randi_range(0, 300), random.randi_range(0, 289))
		terrain.paint(terrain.sample_position(sample), 25.0, [0, 1, 2, 3, 30][dab % 5], random.randf())

	for layers: Array in [[], listed]:
		terrain.ground_layers = layers
		var seen := {}
		var differing := 0
		var samples := [Vector2i(256, 256), Vector2i(299, 1)]
		for _more in 14:
			samples.append(Vector2i(random.randi_range(0, 300), random.randi_range(0, 289)))
		for sample: Vector2i in samples:
			stage.look_down(10.0, terrain.sample_position(sample) + Vector3.UP * 40.0)
			var drawn := _numbers_in(await stage.picture())
			var told := terrain.get_layers_at(_under_pixels(stage))
			for pixel in told.size():
				differing += int(drawn[pixel] != told[pixel])
				seen[told[pixel]] = true
		var share := differing / (64.0 * 64.0 * samples.size())
		remark("%d listed: %.2f%% differ, over layers %s" % [layers.size(), 100.0 * share, seen.keys()])
		check(share < 0.02 and seen.size() >= 4, "%s differ, over %s" % [share, seen.keys()])


func test_paint_lies_over_the_rules_and_tint_over_both() -> void:
	for is_listed: bool in [false, true]:
		var stage := _stage(
			Stage.map_of(Vector2i(65, 65), func(x: int, _z: int) -> float: return 2.0 * maxi(x - 48, 0))
		)
		var colors := {"grass": Color.GREEN, "rock": Color.RED, "snow": Color.WHITE, "soil": Color.YELLOW}
		for kind: String in colors:
			stage.terrain.material.set_shader_parameter(kind + "_color", colors[kind])
			if is_listed:
				stage.terrain.ground_layers.append(_layer(colors[kind]))
				stage.terrain.ground_layers[-1].automatic = kind == "rock"
				stage.terrain.ground_layers[-1].slope_range = Vector2(40, 90)
		var places := [Vector3(-16, 0, 0), Vector3.ZERO, Vector3(24, 0, 0), Vector3(0, 0, 20)]
		await _check_colors(stage, places, [Color.GREEN, Color.GREEN, Color.RED, Color.GREEN])
		stage.terrain.paint(places[0], 6.0, 3)
		stage.terrain.paint(places[1], 6.0, 2)
		stage.terrain.paint(places[3], 6.0, 9)
		await _check_colors(stage, places, [Color.YELLOW, Color.WHITE, Color.RED, Color.GREEN])
		stage.terrain.paint(places[0], 20.0, -1)
		stage.terrain.paint(places[1], 6.0, 2)
		stage.terrain.tint(places[1], 6.0, Color(1.0, 0.5, 0.0))
		await _check_colors(stage, places, [Color.GREEN, Color(1.0, 0.5, 0.0), Color.RED, Color.GREEN])


func test_paint_stays_as_more_pages_get_some_and_shows_from_afar() -> void:
	var stage := _stage(Stage.flat_map(1025))
	stage.terrain.ground_layers = [_layer(Color.GREEN), _layer(Color.RED)]
	stage.look_down(1024.0)
	var places := []
	for page in 16:
		places.append(Vector3(page % 4 - 1.5, 0.0, (page >> 2) - 1.5) * 256.0)
		stage.terrain.paint(places[-1], 60.0, 1)
		if page % 5 == 0:
			await _check_colors(stage, places, places.map(func(_place: Vector3) -> Color: return Color.RED))
	var sent: int = stage.terrain.get_stats().uploaded_bytes
	await _check_colors(stage, [Vector3.ZERO], [Color.GREEN])
	check_equal(stage.terrain.get_stats().uploaded_bytes, sent, "nothing is sent while nothing changes")


func test_textures_of_any_size_and_format_are_packed_and_followed() -> void:
	var stage := _stage(Stage.flat_map(9))
	var layer := _layer(Color.WHITE)
	stage.terrain.ground_layers = [layer]
	stage.look_down(4.0)
	var color := Color(0.8, 0.4, 0.2)
	layer.albedo_texture = ImageTexture.new()
	await _check_colors(stage, [Vector3.ZERO], [Color.WHITE])
	for case: Array in [[1, 1, Image.FORMAT_RGB8], [300, 70, Image.FORMAT_RGBA8], [16, 16, Image.FORMAT_RGBH]]:
		var image := Image.create(case[0], case[1], true, case[2])
		image.fill(color.srgb_to_linear() if case[2] == Image.FORMAT_RGBH else color)
		layer.albedo_texture.set_image(image)
		await _check_colors(stage, [Vector3.ZERO], [color])
		color = Color(color.g, color.b, color.r)

	# One block of DXT1, all magenta.
	var block := PackedByteArray([31, 248, 31, 248, 0, 0, 0, 0])
	layer.albedo_texture.set_image(Image.create_from_data(4, 4, false, Image.FORMAT_DXT1, block))
	layer.color = Color.YELLOW
	await _check_colors(stage, [Vector3.ZERO], [Color.RED])
	stage.look_down(400.0)
	await _check_colors(stage, [Vector3.ZERO], [Color.RED])

	var bytes: int = stage.terrain.get_stats().texture_bytes
	stage.terrain.ground_layers.append(layer.duplicate())
	await stage.picture()
	check_equal(stage.terrain.get_stats().texture_bytes, bytes, "layers share a texture that is the same")


func test_layers_meet_along_their_heights() -> void:
	var stage := _stage(Stage.flat_map(65))
	var stones := _layer(Color.RED)
	stones.height_texture = _halves(Color.WHITE, Color.BLACK)
	stage.terrain.ground_layers = [_layer(Color.GREEN), stones]
	stage.terrain.paint(Vector3.ZERO, 200.0, 1, 0.5)
	stage.look_down(8.0)
	var places := [Vector3(0, 0, 1), Vector3(0, 0, 3)]
	await _check_colors(stage, places, [Color.RED, Color.GREEN])
	for layer: CdlodLayer in stage.terrain.ground_layers:
		layer.blend_sharpness = 0.0
	await _check_colors(stage, places, [Color(0.5, 0.5, 0.0), Color(0.5, 0.5, 0.0)])


func test_detiling_hides_repeats_and_stays_put_when_the_origin_moves() -> void:
	var stage := _stage(Stage.flat_map(1025))
	var layer := _layer(Color.WHITE)
	layer.albedo_texture = _halves(Color.RED, Color.BLUE)
	stage.terrain.ground_layers = [layer]
	stage.terrain.material.set_shader_parameter("variation", 0.0)
	var difference := func(shift: Vector3, origin: Vector2i) -> float:
		stage.terrain.origin_cell = Vector2i.ZERO
		stage.look_down(16.0, Vector3(300, 50, -207))
		var before: Image = await stage.picture()
		stage.terrain.origin_cell = origin
		stage.camera.position += shift
		return (await stage.picture()).compute_image_metrics(before, false).mean
	check(await difference.call(Vector3(12, 0, 8), Vector2i.ZERO) < 1.0, "it repeats without")
	layer.detiling = 1.0
	check(await difference.call(Vector3(12, 0, 8), Vector2i.ZERO) > 30.0, "and not with")
	check(await difference.call(Vector3(-301, 0, 207), Vector2i(301, -207)) < 1.0)
	layer.size = 3.3
	stage.terrain.heightmap.cell_size = Vector2(11, 7)
	check(await difference.call(Vector3(-3311, 0, 2849), Vector2i(301, -407)) < 1.0, "past the grain's period")


func test_a_cliff_is_textured_from_the_side() -> void:
	var stage := _stage(Stage.map_of(Vector2i(33, 33), func(_x: int, z: int) -> float: return 200.0 * int(z < 16)))
	stage.terrain.ground_layers = [_layer(Color.WHITE)]
	stage.terrain.ground_layers[0].albedo_texture = _halves(Color.RED, Color.BLUE)
	stage.camera.size = 12.0
	stage.camera.transform = Transform3D(Basis.IDENTITY, Vector3(0.0, 80.0, 10.0))
	var places := [77.0, 79.0, 81.0, 83.0].map(func(height: float) -> Vector3: return Vector3.UP * height)
	await _check_colors(stage, places, [Color.BLUE, Color.RED, Color.BLUE, Color.RED])


func test_normals_are_true_near_and_far_on_a_turned_and_scaled_node() -> void:
	var stage := _stage(Stage.map_of(Vector2i(513, 257), func(x: int, z: int) -> float: return 0.3 * x - 0.1 * z))
	stage.terrain.heightmap.cell_size = Vector2(1.0, 2.0)
	stage.terrain.height_scale = 1.5
	stage.terrain.basis = Basis(Vector3.UP, 0.6) * Basis.from_scale(Vector3(2.0, 0.5, 1.0))
	stage.terrain.material.set_shader_parameter("expected_normal", stage.terrain.get_normal(Vector3.ZERO))
	for width: float in [6.0, 330.0]:
		stage.look_down(width, Vector3.UP * 500.0)
		check_equal(Stage.count(await stage.picture(), Color.GREEN), 64 * 64, "over %s m" % width)


func test_normal_roughness_and_occlusion_textures_change_the_light() -> void:
	var stage := _stage(Stage.flat_map(9))
	var layer := _layer(Color.GRAY)
	stage.terrain.material = null
	stage.terrain.ground_layers = [layer]
	layer.albedo_texture = _halves(Color.GRAY, Color.GRAY)
	stage.look_down(8.0)
	var contrast := func() -> float:
		return (await stage.color_at(Vector3(0, 0, 1))).g - (await stage.color_at(Vector3(0, 0, 3))).g
	check_near(await contrast.call(), 0.0, 0.03)
	layer.ao_texture = _halves(Color.WHITE, Color(0.2, 0.2, 0.2))
	check(await contrast.call() > 0.15, "occlusion")

	stage.environment.ambient_light_color = Color.BLACK
	var sun := stage.add_sun(Vector3(0.0, -1.0, 1.0))
	layer.normal_texture = _halves(Color(0.5, 0.85, 1.0), Color(0.5, 0.15, 1.0))
	check(await contrast.call() > 0.15, "green is north")
	layer.normal_strength = 0.0
	layer.roughness_texture = _halves(Color(0.25, 0.25, 0.25), Color.WHITE)
	sun.rotation = Vector3(-PI / 2.0, 0.0, 0.0)
	check(await contrast.call() > 0.1, "smooth ground glints")


func _stage(map: CdlodHeightmap) -> Stage:
	var stage := Stage.new(self, map)
	if _shader.code.is_empty():
		_shader.code = CODE
	stage.terrain.material.shader = _shader
	stage.terrain.material.set_shader_parameter("variation", 0.0)
	stage.terrain.layer_resolution = 32
	stage.look_down(64.0)
	return stage


func _layer(color: Color) -> CdlodLayer:
	var layer := CdlodLayer.new()
	layer.color = color
	layer.detiling = 0.0
	return layer


func _halves(upper: Color, lower: Color) -> ImageTexture:
	var image := Image.create(16, 16, false, Image.FORMAT_RGB8)
	image.fill(upper)
	image.fill_rect(Rect2i(0, 8, 16, 8), lower)
	return ImageTexture.create_from_image(image)


func _check_colors(stage: Stage, places: Array, colors: Array) -> void:
	var image: Image = await stage.picture()
	for index in places.size():
		var drawn := image.get_pixelv(stage.camera.unproject_position(places[index]))
		check_near(drawn, colors[index], 0.06, "at %s" % places[index])


func _under_pixels(stage: Stage) -> PackedVector3Array:
	var positions := PackedVector3Array()
	for pixel in 64 * 64:
		positions.append(stage.camera.project_ray_origin(Vector2(pixel % 64, pixel >> 6) + Vector2(0.5, 0.5)))
	return positions


## The background is -1.
func _numbers_in(image: Image) -> PackedInt32Array:
	var numbers := PackedInt32Array()
	for pixel in 64 * 64:
		var digits := image.get_pixel(pixel % 64, pixel >> 6) * 3.0
		var number := roundi(digits.r) + 4 * roundi(digits.g) + 16 * roundi(digits.b)
		numbers.append(number if number < 32 else -1)
	return numbers
