# renderers: forward_plus, gl_compatibility
extends TestCase
## The picture follows the node through its life. Each terrain here covers 16 x 16 pixels.

const Stage := preload("stage.gd")
const ONE_TERRAIN := 16 * 16

var _stage: Stage


func _ready() -> void:
	_stage = Stage.new(self, Stage.flat_map(17))
	_stage.look_down(64.0)


func test_hiding_layers_and_leaving_the_tree() -> void:
	var terrain := _stage.terrain
	check_equal(await _drawn(), ONE_TERRAIN)
	terrain.hide()
	check_equal([await _drawn(), terrain.get_stats().patches], [0, 0])
	terrain.show()
	terrain.render_layers = 2
	_stage.camera.cull_mask = 1
	check_equal(await _drawn(), 0)
	_stage.camera.cull_mask = 2
	check_equal(await _drawn(), ONE_TERRAIN)

	_stage.remove_child(terrain)
	check_equal(await _drawn(), 0)
	var holder := _stage.add_target(Vector3(20.0, 0.0, 0.0))
	holder.add_child(terrain)
	check_near(await _stage.color_at(holder.position), Color.GREEN, 0.05)
	holder.hide()
	check_equal(await _drawn(), 0)


func test_moving_to_another_world_uploads_no_map() -> void:
	await _drawn()
	var other := Stage.new(self, null)
	other.look_down(64.0)
	var before: int = _stage.terrain.get_stats().uploaded_bytes
	_stage.terrain.reparent(other)
	check_equal(await _drawn(), 0)
	check_equal(Stage.count(await other.picture(), Color.GREEN), ONE_TERRAIN)
	check(_stage.terrain.get_stats().uploaded_bytes - before < 100)


func test_a_duplicate_draws_by_itself_and_an_edit_reaches_both() -> void:
	await _drawn()
	var copy: CdlodTerrain = _stage.terrain.duplicate()
	copy.position.x = 20.0
	_stage.add_child(copy)
	check_equal(await _drawn(), 2 * ONE_TERRAIN)
	_stage.terrain.hide()
	copy.heightmap.set_region(Rect2i(0, 0, 17, 17), Stage.filled(17 * 17, 60.0))
	check_equal(await _drawn(), 0, "raised past the camera")
	_stage.terrain.show()
	check_equal(await _drawn(), 0, "edited while hidden")
	_stage.camera.position.y = 70.0
	copy.free()
	check_equal(await _drawn(), ONE_TERRAIN)


func test_swapping_resizing_and_clearing_the_map() -> void:
	var terrain := _stage.terrain
	await _drawn()
	terrain.heightmap = Stage.flat_map(33)
	check_equal(await _drawn(), 4 * ONE_TERRAIN)
	terrain.heightmap.cell_size = Vector2(0.5, 1.0)
	terrain.patch_size = 2
	check_equal(await _drawn(), 2 * ONE_TERRAIN)

	var map := terrain.heightmap
	terrain.heightmap = null
	check_equal([await _drawn(), terrain.get_stats().texture_bytes], [0, 0])
	terrain.heightmap = map
	check_equal(await _drawn(), 2 * ONE_TERRAIN)


func test_the_smallest_map_and_any_height_scale() -> void:
	_stage.terrain.heightmap = Stage.flat_map(2, 3.0)
	_stage.terrain.heightmap.cell_size = Vector2(16.0, 16.0)
	for height_scale: float in [1.0, 0.0, -2.0]:
		_stage.terrain.height_scale = height_scale
		check_equal(await _drawn(), ONE_TERRAIN, "at %s" % height_scale)


func test_a_paused_game_still_follows_its_camera() -> void:
	_stage.terrain.heightmap = Stage.flat_map(513)
	await _drawn()
	_stage.terrain.process_mode = Node.PROCESS_MODE_DISABLED
	_stage.camera.position.x = 200.0
	check_equal(await _drawn(), 64 * 64)


func _drawn() -> int:
	return Stage.count(await _stage.picture(), Color.GREEN)
