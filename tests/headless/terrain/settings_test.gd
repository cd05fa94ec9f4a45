extends TestCase
## The drawing properties: their defaults, what they refuse, and the warnings that they raise.

var _terrain := CdlodTerrain.new()


func _ready() -> void:
	_terrain.collision_enabled = false
	_terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(129, 129))
	add_child(_terrain)


func test_the_defaults_raise_no_warning() -> void:
	check_equal([_terrain.patch_size, _terrain.detail_range, _terrain.morph_ratio], [16, 96.0, 0.3])
	check_equal([_terrain.viewers, _terrain.frustum_culling, _terrain.render_layers], [[], true, 1])
	check_equal(_terrain.cast_shadow, GeometryInstance3D.SHADOW_CASTING_SETTING_ON)
	check_equal(_terrain.get_warnings(), [])


func test_a_bad_value_gives_one_error_and_changes_nothing() -> void:
	var bad_values := {
		height_scale = [NAN, INF, -3e38],
		patch_size = [0, -16, 257, 1 << 40],
		detail_range = [-1.0, NAN, INF],
		morph_ratio = [-0.1, 1.1, NAN],
		cast_shadow = [-1, 4],
		debug_view = [-1, 4],
		viewers = [[_terrain, _terrain, _terrain, _terrain, _terrain], [self], [7]],
	}
	for property: String in bad_values:
		var before: Variant = _terrain.get(property)
		for value: Variant in bad_values[property]:
			expect_error("CdlodTerrain.set_%s: %s" % [property, property])
			_terrain.set(property, value)
			check_equal(_terrain.get(property), before)


func test_settings_that_would_crack_are_raised_with_a_warning() -> void:
	_terrain.patch_size = 24
	_terrain.detail_range = 10.0
	check_equal([_terrain.patch_size, _terrain.detail_range], [24, 10.0], "the user's values are kept")
	_check_warnings(["patch_size is raised from 24 to 32", "detail_range is raised from 10 to 129.43"])
	var finest := _terrain.select(Vector3.UP * _terrain.get_height(Vector3.ZERO))[0]
	check_equal(finest.rect.size, Vector2(32.0, 32.0))
	check_near(finest.morph_range.y, 129.43, 0.01)

	_terrain.patch_size = 2
	_terrain.morph_ratio = 0.0
	_check_warnings(["morph_ratio is raised from 0 to 0.01"])


func test_no_map_and_a_flat_one_are_warned_of() -> void:
	_terrain.height_scale = 0.001
	_check_warnings(["will look flat"])
	_terrain.scale.y = 1000.0
	_check_warnings([])
	_terrain.heightmap = null
	_check_warnings(["Import As"])


func test_a_material_that_cannot_draw_terrain_is_warned_of() -> void:
	_terrain.material = ShaderMaterial.new()
	_check_warnings(["cdlod.gdshaderinc"])
	_terrain.material.shader = load("res://addons/quadland/shaders/terrain.gdshader")
	_check_warnings([])


func test_viewers_take_any_array_of_nodes_and_outlive_them() -> void:
	var camera := Camera3D.new()
	add_child(camera)
	var cameras: Array[Camera3D] = [camera]
	for list: Array in [[camera], cameras, [null, camera]]:
		_terrain.set("viewers", list)
		check_equal([_terrain.viewers, _terrain.viewers.get_typed_class_name()], [list, "Node3D"])
	for _extra in 3:
		_terrain.viewers.append(camera)
	_check_warnings(["Only the first four"])
	camera.free()
	check(_terrain.get_stats().patches > 0)


func test_a_saved_scene_keeps_the_settings_and_the_viewers() -> void:
	var camera := Camera3D.new()
	_terrain.add_child(camera, true)
	camera.owner = _terrain
	_terrain.viewers = [camera]
	_terrain.detail_range = 200.0
	var scene := PackedScene.new()
	scene.pack(_terrain)
	for copy: CdlodTerrain in [scene.instantiate(), _terrain.duplicate()]:
		add_child(copy)
		check_equal([copy.detail_range, copy.viewers, copy.get_child_count(true)], [200.0, [copy.get_child(0)], 1])
	check_equal(_terrain.viewers, [camera])


## The file is never rewritten: a new format gets a new one.
func test_a_scene_from_the_first_release_opens_whole() -> void:
	var old: CdlodTerrain = load("res://fixtures/scenes/terrain_version_1.tscn").instantiate()
	add_child(old)
	var camera := old.get_node("Camera")
	var expected := {
		"height_scale": 2.5,
		"patch_size": 32,
		"detail_range": 200.0,
		"morph_ratio": 0.25,
		"viewers": [camera],
		"frustum_culling": false,
		"cast_shadow": GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED,
		"render_layers": 6,
		"debug_view": CdlodTerrain.DEBUG_VIEW_LEVELS,
		"collision_enabled": false,
		"collision_layer": 12,
		"collision_mask": 5,
		"collision_radius": 40.0,
		"collision_targets": [old.get_node("Player"), camera],
	}
	for property: String in expected:
		check_equal(old.get(property), expected[property], property)
	check_equal(old.heightmap.get_size(), Vector2i(3, 2))
	check_equal([old.material.get_shader_parameter("rock_slope"), old.physics_material.friction], [25.0, 0.5])


func _check_warnings(expected: Array) -> void:
	var warnings := _terrain.get_warnings()
	if check_equal(warnings.size(), expected.size(), str(warnings)):
		for index in expected.size():
			check(expected[index] in warnings[index], warnings[index])
