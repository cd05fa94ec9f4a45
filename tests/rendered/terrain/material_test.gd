# renderers: forward_plus, gl_compatibility
# timeout: 600
extends TestCase
## The shipped material's maps and layers.

const Stage := preload("stage.gd")
const SHADER_PATH := "res://addons/quadland/shaders/terrain.gdshader"
const LAYER_COLORS: Array[Color] = [Color.GREEN, Color.RED, Color.WHITE, Color.BLUE]
## Places on the map of `_zoned_stage`.
const PLAIN := Vector3(-100.0, 0.0, 0.0)
const CLIFF := Vector3(-48.0, 0.0, 0.0)
const SHELF := Vector3(16.0, 0.0, 0.0)
const SUMMIT := Vector3(100.0, 0.0, 0.0)
const ROUNDED_UV_CODE := """
shader_type spatial;
#define CDLOD_OWN_VERTEX
#include "res://addons/quadland/shaders/layers.gdshaderinc"
void vertex() {
	cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV);
	cdlod_position = VERTEX;
	UV = round(UV * 2048.0) / 2048.0;
}
void fragment() { CDLOD_LAYERS(ground); }
"""


func test_the_default_is_grass_with_rock_by_slope_and_snow_by_height() -> void:
	var stage := _zoned_stage()
	stage.terrain.material = null
	var grass: Color = await stage.color_at(PLAIN)
	var rock: Color = await stage.color_at(CLIFF)
	var snow: Color = await stage.color_at(SUMMIT)
	check(grass.g > grass.r and grass.s > 0.3, "grass is %s" % grass)
	check(rock.s < 0.25 and rock.v < 0.65, "rock is %s" % rock)
	check(snow.s < 0.1 and snow.v > 0.85, "snow is %s" % snow)


func test_a_new_hill_moves_no_snow_even_after_a_reload() -> void:
	var stage := _zoned_stage()
	var east := Rect2i(24, 0, 40, 64)
	var before: PackedByteArray = (await stage.picture()).get_region(east).get_data()
	stage.terrain.sculpt(PLAIN, 14.0, 500.0)
	stage.terrain.heightmap.set_region(Rect2i(4, 4, 1, 1), [-300.0])
	ResourceSaver.save(stage.terrain.heightmap, "user://hill.res")
	for map: CdlodHeightmap in [stage.terrain.heightmap, stage.terrain.heightmap.duplicate(), load("user://hill.res")]:
		stage.terrain.heightmap = map
		check((await stage.picture()).get_region(east).get_data() == before)


func test_a_flat_map_gets_its_snow_line_from_the_heights_that_fill_it() -> void:
	var stage := _zoned_stage()
	var made_whole: Image = await stage.picture()
	var zoned := stage.terrain.heightmap
	stage.terrain.heightmap = CdlodHeightmap.from_heights(zoned.get_size(), Stage.filled(257 * 33, 0.0))
	await stage.picture()
	for row in 33:
		stage.terrain.heightmap.set_region(Rect2i(0, row, 257, 1), zoned.get_region(Rect2i(0, row, 257, 1)))
	check((await stage.picture()).get_data() == made_whole.get_data())
	stage.terrain.sculpt(PLAIN, 14.0, 500.0)
	check_equal(await stage.color_at(SUMMIT), made_whole.get_pixelv(stage.camera.unproject_position(SUMMIT)))


func test_a_replaced_material_is_let_go_at_once() -> void:
	var stage := _zoned_stage()
	await stage.picture()
	var replaced: WeakRef = weakref(stage.terrain.material)
	stage.terrain.material = null
	check_equal(replaced.get_ref(), null, "or its script would run in the middle of drawing")


func test_layers_follow_slope_and_height_or_a_splat_map() -> void:
	var stage := _zoned_stage()
	stage.terrain.material.set_shader_parameter("layer_albedo", _layers(LAYER_COLORS))
	stage.terrain.material.set_shader_parameter("soil_line", 0.25)
	await _check_zones(stage, [Color.GREEN, Color.RED, Color.BLUE, Color.WHITE])

	var weights: Array[Color] = [Color(0, 0, 0, 1), Color(0, 0, 1, 0), Color(0, 1, 0, 1), Color(1, 0, 0, 0)]
	stage.terrain.material.set_shader_parameter("splat_map", _stripes(weights))
	await _check_zones(stage, [Color.BLUE, Color.WHITE, Color.RED, Color.GREEN])


func test_a_colour_map_covers_the_terrain_until_it_is_taken_away() -> void:
	var stage := _zoned_stage()
	var bare: Image = await stage.picture()
	stage.terrain.material.set_shader_parameter("color_map", _stripes(LAYER_COLORS))
	await _check_zones(stage, LAYER_COLORS)
	stage.terrain.material.set_shader_parameter("color_map", null)
	check((await stage.picture()).get_data() == bare.get_data())


func test_a_colour_map_multiplies_albedo_layers() -> void:
	var stage := _zoned_stage()
	stage.terrain.material.set_shader_parameter("color_map", _stripes(LAYER_COLORS))
	var yellows: Array[Color] = [Color.YELLOW, Color.YELLOW, Color.YELLOW, Color.YELLOW]
	stage.terrain.material.set_shader_parameter("layer_albedo", _layers(yellows))
	await _check_zones(stage, [Color.GREEN, Color.RED, Color.YELLOW, Color.BLACK])


## The engine takes 9 of the 16 texture units that Compatibility may have.
func test_only_the_textures_that_are_set_take_a_sampler() -> void:
	var stage := _zoned_stage()
	var material := stage.terrain.material
	var most := 4
	for texture: String in ["", "layer_albedo", "layer_normal", "splat_map"]:
		if texture:
			material.set_shader_parameter(
				texture, _layers(LAYER_COLORS) if "layer" in texture else _stripes(LAYER_COLORS)
			)
			most += 1
		check_equal(await _drawn_samplers(stage), most, texture)

	material.set_shader_parameter("layer_roughness", _layers(LAYER_COLORS))
	material.set_shader_parameter("color_map", _stripes([Color.WHITE, Color.WHITE, Color.BLACK, Color.WHITE]))
	check_equal(await _drawn_samplers(stage), 9 if RenderingServer.get_rendering_device() else 7, "with all five")
	await _check_zones(stage, [Color.RED, Color.GREEN, Color.BLACK, Color.WHITE])
	stage.terrain.ground_layers = [CdlodLayer.new()]
	check_equal(await _drawn_samplers(stage), 7, "with layers of its own")


func test_a_half_precision_uv_changes_nothing() -> void:
	var map := CdlodHeightmap.from_noise(Vector2i(4097, 33), 5)
	map.set_region(Rect2i(3999, 16, 1, 1), [NAN])
	var stage := _zoned_stage(map)
	var material := stage.terrain.material
	var dots := FastNoiseLite.new()
	dots.frequency = 0.4
	material.set_shader_parameter("splat_map", ImageTexture.create_from_image(dots.get_image(4096, 32)))
	stage.add_sun(Vector3(1.0, -1.0, 0.0))
	stage.look_down(16.0, Vector3(1951.0, map.get_height_range().y + 5.0, 0.0))
	var precise: Image = await stage.picture()
	check(Stage.count(precise) > 30, "the hole is open")

	material.shader = Shader.new()
	material.shader.code = ROUNDED_UV_CODE
	check((await stage.picture()).compute_image_metrics(precise, false).max <= 1.0)


func test_the_ground_is_sharp_at_ones_feet_whatever_the_cell_size() -> void:
	for cell: float in [1.0, 30.0]:
		var stage := _zoned_stage(Stage.flat_map(9))
		stage.terrain.heightmap.cell_size = Vector2(cell, cell)
		stage.terrain.material.set_shader_parameter("variation", 1.0)
		stage.look_down(0.5, Vector3(1.3, 50.0, 2.1))
		var sharp: Image = await stage.picture()
		var blurred: Image = sharp.duplicate()
		blurred.resize(8, 8, Image.INTERPOLATE_TRILINEAR)
		blurred.resize(64, 64)
		var lost: float = sharp.compute_image_metrics(blurred, true).mean
		check(lost > 1.0, "a blur of 6 cm loses %s on cells of %s m" % [lost, cell])


func test_the_ground_stays_as_it_is_when_the_origin_moves() -> void:
	var stage := _zoned_stage(Stage.flat_map(1025))
	stage.terrain.material.set_shader_parameter("variation", 1.0)
	# On the larger cells, the origin passes the length in which the grain repeats.
	for sizes: Vector2 in [Vector2(1, 1), Vector2(1, 40), Vector2(11, 40)]:
		var width := sizes.y
		stage.terrain.heightmap.cell_size = Vector2.ONE * sizes.x
		stage.terrain.origin_cell = Vector2i.ZERO
		stage.look_down(width, Vector3(301.0 * sizes.x, 50.0, -207.0 * sizes.x))
		var before: Image = await stage.picture()
		stage.terrain.origin_cell = Vector2i(301, -207)
		stage.look_down(width)
		check((await stage.picture()).compute_image_metrics(before, false).max <= 2.0, "cells and view of %s m" % sizes)


func test_normal_and_roughness_layers_change_the_light() -> void:
	var stage := _zoned_stage()
	var material := stage.terrain.material
	stage.environment.ambient_light_color = Color.BLACK
	var sun := stage.add_sun(Vector3(0.0, -1.0, 1.0))
	var brightness := []
	for normal: Color in [Color(0.5, 0.15, 1.0), Color(0.5, 0.5, 1.0), Color(0.5, 0.85, 1.0)]:
		material.set_shader_parameter("layer_normal", _layers([normal, normal, normal, normal]))
		brightness.append((await stage.color_at(PLAIN)).g)
	check(
		brightness[0] + 0.03 < brightness[1] and brightness[1] + 0.03 < brightness[2],
		"green is north: %s" % [brightness]
	)

	material.set_shader_parameter("layer_normal", null)
	sun.rotation = Vector3(-PI / 2.0, 0.0, 0.0)
	stage.look_down(16.0, PLAIN + Vector3.UP * 210.0)
	var matt := (await stage.color_at(PLAIN)).b
	material.set_shader_parameter(
		"layer_roughness", _layers([Color(0.15, 0.15, 0.15), Color.WHITE, Color.WHITE, Color.WHITE])
	)
	var glint := (await stage.color_at(PLAIN)).b
	check(glint > matt + 0.1, "smooth ground glints: %s against %s" % [glint, matt])


func test_a_cliff_is_textured_from_the_side() -> void:
	var stage := _zoned_stage(
		Stage.map_of(Vector2i(33, 33), func(_x: int, z: int) -> float: return 200.0 * int(z < 16))
	)
	var bands := Image.create(16, 16, false, Image.FORMAT_RGBA8)
	bands.fill(Color.RED)
	bands.fill_rect(Rect2i(0, 8, 16, 8), Color.BLUE)
	var albedo := Texture2DArray.new()
	albedo.create_from_images([bands, bands, bands, bands])
	stage.terrain.material.set_shader_parameter("layer_albedo", albedo)
	stage.camera.size = 24.0
	stage.camera.transform = Transform3D(Basis.IDENTITY, Vector3(0.0, 80.0, 10.0))
	# Rock repeats every 8 m, upright. From above, all of this wall would be one row of the texture.
	for height: float in [74.0, 78.0, 82.0, 86.0]:
		var expected := Color.RED if fmod(height, 8.0) > 4.0 else Color.BLUE
		check_near(await stage.color_at(Vector3(0.0, height, 0.0)), expected, 0.1, "at %s m" % height)


func test_a_material_that_cannot_draw_terrain_gives_way_to_the_default() -> void:
	var stage := _zoned_stage()
	stage.terrain.material = null
	var default: Image = await stage.picture()
	stage.terrain.material = ShaderMaterial.new()
	check((await stage.picture()).get_data() == default.get_data(), "with no shader")
	stage.terrain.material.shader = Shader.new()
	stage.terrain.material.shader.code = "shader_type spatial;"
	check((await stage.picture()).get_data() == default.get_data(), "with no include")


func test_the_shipped_shader_opens_holes_in_a_material_too() -> void:
	var stage := _zoned_stage(Stage.flat_map(9))
	stage.terrain.heightmap.set_region(Rect2i(4, 4, 1, 1), [NAN])
	stage.look_down(8.0)
	check_near(await stage.color_at(Vector3.ZERO), Stage.BACKGROUND, 0.05)
	check((await stage.color_at(Vector3.ONE * 3.0)).b < 0.5)


## From west to east: a plain, a cliff, a shelf at half height, another cliff and a summit. The light is even.
func _zoned_stage(map: CdlodHeightmap = null) -> Stage:
	var height_at := func(x: int, _z: int) -> float: return 3.0 * (clampi(x - 64, 0, 32) + clampi(x - 168, 0, 32))
	var stage := Stage.new(self, map if map else Stage.map_of(Vector2i(257, 33), height_at))
	stage.terrain.material = ShaderMaterial.new()
	stage.terrain.material.shader = load(SHADER_PATH)
	stage.terrain.material.set_shader_parameter("variation", 0.0)
	stage.look_down(256.0, Vector3.UP * 210.0)
	return stage


## The copy that is drawn is hidden, but like every shader it listens to the file that it includes.
func _drawn_samplers(stage: Stage) -> int:
	await stage.picture()
	for connection: Dictionary in load(Stage.INCLUDE_PATH).changed.get_connections():
		var shader := connection.callable.get_object() as Shader
		if shader and shader.resource_path.begins_with(SHADER_PATH + "::"):
			var is_sampler := func(uniform: Dictionary) -> bool: return uniform.type == TYPE_OBJECT
			return shader.get_shader_uniform_list().filter(is_sampler).size()
	return -1


func _check_zones(stage: Stage, expected: Array[Color]) -> void:
	for zone in 4:
		check_near(await stage.color_at([PLAIN, CLIFF, SHELF, SUMMIT][zone]), expected[zone], 0.15, "zone %d" % zone)


func _layers(colors: Array[Color]) -> Texture2DArray:
	var images: Array[Image] = []
	for color in colors:
		images.append(Image.create(2, 2, false, Image.FORMAT_RGBA8))
		images[-1].fill(color)
	var layers := Texture2DArray.new()
	layers.create_from_images(images)
	return layers


## Four stripes from west to east.
func _stripes(colors: Array[Color]) -> ImageTexture:
	var image := Image.create(64, 1, false, Image.FORMAT_RGBA8)
	for stripe in 4:
		image.fill_rect(Rect2i(16 * stripe, 0, 16, 1), colors[stripe])
	return ImageTexture.create_from_image(image)
