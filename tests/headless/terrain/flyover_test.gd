extends TestCase
## The demo's opening page, played with injected keys.

var _page: Node3D = preload("res://pages/flyover/flyover.tscn").instantiate()


func _ready() -> void:
	add_child(_page)


func test_keys_switch_the_views() -> void:
	for key: Key in _page.VIEW_KEYS:
		push_key(get_viewport(), key)
		check_equal(_page.terrain.debug_view, _page.VIEW_KEYS[key])
	push_key(get_viewport(), KEY_F)
	check_equal(_page.terrain.debug_view, CdlodTerrain.DEBUG_VIEW_NONE)


func test_each_patch_is_shaded_by_its_morph() -> void:
	push_key(get_viewport(), KEY_P)
	var squares: Array = _page.terrain.select(_page.camera.global_position)
	check_equal([_page.terrain.visible, _page.patches.get_child_count()], [false, squares.size()])
	for index in squares.size():
		check_equal(
			_page.patches.get_child(index).material_override.get_shader_parameter("morph"), squares[index].morph
		)
	check("meshes" in _page.get_statistics())
	push_key(get_viewport(), KEY_P)
	check_equal([_page.terrain.visible, _page.patches.get_child_count()], [true, 0])


func test_the_tour_moves_until_it_is_stopped() -> void:
	var start: Vector3 = _page.camera.position
	await frames(3)
	var later: Vector3 = _page.camera.position
	check(later != start)
	push_key(get_viewport(), KEY_SPACE)
	await frames(3)
	check_equal(_page.camera.position, later)


func test_any_map_is_framed() -> void:
	var deep := CdlodHeightmap.from_heights(Vector2i(2, 2), [-9000.0, -8000.0, -8500.0, -8999.0])
	deep.cell_size = Vector2(40000.0, 9000.0)
	var empty := CdlodHeightmap.from_heights(Vector2i(2, 2), [NAN, NAN, NAN, NAN])
	for map: CdlodHeightmap in [deep, CdlodHeightmap.new(), CdlodHeightmap.from_noise(Vector2i(900, 3)), empty]:
		_page.set_heightmap(map)
		await frames()
		var ground: float = _page.terrain.get_height(Vector3.ZERO)
		check(
			_page.camera.is_position_in_frustum(Vector3.UP * (0.0 if is_nan(ground) else ground)), str(map.get_size())
		)
