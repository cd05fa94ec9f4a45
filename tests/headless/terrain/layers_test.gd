extends TestCase
## Layers as data, and which of them is underfoot.

const SHADER_PATH := "res://addons/quadland/shaders/terrain.gdshader"
## Places on the map of `_ready`.
const PLAIN := Vector3(-100.0, 0.0, 0.0)
const CLIFF := Vector3(-48.0, 0.0, 0.0)
const SHELF := Vector3(16.0, 0.0, 0.0)
const SUMMIT := Vector3(100.0, 0.0, 0.0)
const ZONES: PackedVector3Array = [PLAIN, CLIFF, SHELF, SUMMIT]

var terrain := CdlodTerrain.new()


## From west to east: a plain, a cliff, a shelf at 96 m, another cliff and a summit at 192 m.
func _ready():
	var heights := PackedFloat32Array()
	for index in 257 * 33:
		heights.append(3.0 * (clampi(index % 257 - 64, 0, 32) + clampi(index % 257 - 168, 0, 32)))
	terrain.heightmap = CdlodHeightmap.from_heights(Vector2i(257, 33), heights)
	terrain.collision_enabled = false
	add_child(terrain)


func test_the_built_in_four_follow_the_material():
	check_equal(terrain.get_layers_at([PLAIN, CLIFF, SUMMIT]), [0, 1, 2])
	terrain.material = ShaderMaterial.new()
	terrain.material.shader = load(SHADER_PATH)
	terrain.material.set_shader_parameter("soil_line", 0.2)
	check_equal(terrain.get_layers_at(ZONES), [0, 1, 3, 2])
	terrain.material.set_shader_parameter("snow_line", 2)
	check_equal(terrain.get_layer_at(SUMMIT), 3)

	var splat := Image.create(2, 1, false, Image.FORMAT_RGB8)
	splat.set_pixel(0, 0, Color.BLUE)
	terrain.material.set_shader_parameter("splat_map", ImageTexture.create_from_image(splat))
	check_equal(terrain.get_layers_at(ZONES), [2, 2, 3, 3])
	terrain.material = null
	check_equal(terrain.get_layer_at(PLAIN), 0)


func test_listed_layers_follow_changes_in_place():
	terrain.ground_layers = [CdlodLayer.new(), null, _automatic(Vector2(40, 90))]
	check_equal(terrain.get_layers_at(ZONES), [0, 2, 0, 0])
	terrain.ground_layers.append(_automatic(Vector2(0, 20), Vector2(50, INF)))
	check_equal(terrain.get_layers_at(ZONES), [0, 2, 3, 3])
	terrain.ground_layers[3].height_range.y = 150.0
	terrain.ground_layers[2].automatic = false
	check_equal(terrain.get_layers_at(ZONES), [0, 0, 3, 0])


func test_heights_are_local_and_slopes_are_true():
	terrain.ground_layers = [null, _automatic(Vector2(40, 90)), _automatic(Vector2(0, 20), Vector2(150, 250))]
	terrain.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(30, 500, 7))
	check_equal(terrain.get_layers_at(terrain.transform * ZONES), [0, 1, 0, 2])
	terrain.scale.y = 0.1
	check_equal(terrain.get_layers_at(terrain.transform * ZONES), [0, 0, 0, 2])
	terrain.transform = Transform3D.IDENTITY
	terrain.height_scale = 2.0
	terrain.origin_cell = Vector2i(16, 0)
	check_equal(terrain.get_layer_at(Vector3.ZERO), 2)


func test_there_is_no_layer_where_there_is_no_ground():
	terrain.heightmap.set_region(Rect2i(27, 15, 3, 3), [NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN])
	check_equal(terrain.get_layers_at([PLAIN, Vector3(129, 0, 0), Vector3(-128, 0, 16)]), [-1, -1, 0])
	terrain.heightmap = null
	check_equal(terrain.get_layer_at(CLIFF), -1)


func test_a_thread_learns_of_a_change_by_the_next_physics_frame():
	terrain.ground_layers = [null, _automatic(Vector2(40, 90))]
	check_equal(_on_a_thread(), [0, 1, 0, 0])
	terrain.ground_layers[1].slope_range = Vector2(0, 20)
	await physics_frames()
	check_equal(_on_a_thread(), [1, 0, 1, 1])


func test_a_scene_keeps_its_layers():
	terrain.ground_layers = [CdlodLayer.new(), _automatic(Vector2(40, 90))]
	terrain.ground_layers[0].albedo_texture = GradientTexture2D.new()
	terrain.ground_layers[0].size = 2.5
	terrain.layer_resolution = 512
	var scene := PackedScene.new()
	scene.pack(terrain)
	ResourceSaver.save(scene, "user://layers.tscn")
	var copy: CdlodTerrain = load("user://layers.tscn").instantiate()
	add_child(copy)
	check_equal(copy.get_layers_at(ZONES), [0, 1, 0, 0])
	check_equal([copy.layer_resolution, copy.ground_layers[0].size], [512, 2.5])
	check(copy.ground_layers[0].albedo_texture is GradientTexture2D)


func test_bad_input_changes_nothing():
	var layer := CdlodLayer.new()
	var many := []
	many.resize(33)
	for case in [
		[layer, "size", 0.0],
		[layer, "roughness", NAN],
		[layer, "color", Color(INF, 0, 0)],
		[layer, "slope_range", Vector2(50, 10)],
		[layer, "height_range", Vector2(NAN, 0)],
		[terrain, "layer_resolution", 8192],
		[terrain, "ground_layers", many],
		[terrain, "ground_layers", [layer, 3]],
	]:
		var before = case[0].get(case[1])
		expect_error("set_%s: %s" % [case[1], case[1]])
		case[0].set(case[1], case[2])
		check_equal(case[0].get(case[1]), before)
	expect_error("get_layer_at: position is")
	check_equal(terrain.get_layer_at(Vector3.INF), -1)
	expect_error("get_layers_at: positions[1] is")
	check_equal(terrain.get_layers_at([PLAIN, Vector3.INF]), [])


func _automatic(slopes: Vector2, heights := Vector2(-1e9, 1e9)) -> CdlodLayer:
	var layer := CdlodLayer.new()
	layer.automatic = true
	layer.slope_range = slopes
	layer.height_range = heights
	return layer


func _on_a_thread() -> PackedInt32Array:
	var thread := Thread.new()
	thread.start(terrain.get_layers_at.bind(ZONES))
	return thread.wait_to_finish()
