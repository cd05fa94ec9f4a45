# renderers: forward_plus, gl_compatibility
extends TestCase
## Culling, and detail for each kind of viewer.

const Stage := preload("stage.gd")
## Green at the finest level, and red at any other.
const LEVEL_CODE := """
render_mode unshaded;
varying flat int level;
void vertex() { level = cdlod_level(INSTANCE_ID); cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV); }
void fragment() { ALBEDO = level == 0 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0); }
"""
const CORNER := Vector3(450.0, 0.0, 450.0)

var _each_tick := func() -> void: pass


func _physics_process(_delta: float) -> void:
	_each_tick.call()


func test_culling_changes_no_pixel() -> void:
	var stage := Stage.new(self, CdlodHeightmap.from_noise(Vector2i(513, 300), 2))
	stage.terrain.material = Stage.material_of(LEVEL_CODE)
	stage.terrain.transform = Transform3D(
		Basis(Vector3.UP, 1.0).scaled(Vector3(2.0, 3.0, 2.0)), Vector3(40.0, -9.0, 7.0)
	)
	for step in 6:
		stage.camera.position = Vector3(
			30.0 * step, stage.terrain.get_height(Vector3(30.0 * step, 0.0, 0.0)) + 9.0, 0.0
		)
		stage.camera.rotation = Vector3(-0.2 * step, 1.3 * step, 0.3 * step)
		stage.camera.h_offset = step
		stage.terrain.frustum_culling = true
		var culled: Image = await stage.picture()
		var stats := stage.terrain.get_stats()
		check(stats.patches < stats.selected_patches * 0.7, str(stats))
		stage.terrain.frustum_culling = false
		check(culled.get_data() == (await stage.picture()).get_data(), "step %d" % step)
		check_equal(stage.terrain.get_stats().patches, stats.selected_patches)


func test_no_frame_misses_a_patch_after_a_turn_or_a_teleport() -> void:
	var stage := Stage.new(self, Stage.flat_map(1025))
	for step in 8:
		await frames()
		_jump(stage.camera, step)
		check_equal(Stage.count(await stage.picture()), 0, "step %d" % step)


func test_no_frame_misses_a_patch_under_physics_interpolation() -> void:
	var stage := Stage.new(self, Stage.flat_map(1025))
	_jump(stage.camera, 0)
	get_tree().physics_interpolation = true
	stage.reset_physics_interpolation()
	await physics_frames(2)
	Engine.physics_ticks_per_second = 12
	var first_tick := Engine.get_physics_frames()
	_each_tick = func() -> void:
		var tick := Engine.get_physics_frames() - first_tick
		_jump(stage.camera, tick)
		stage.terrain.position.x = 40.0 * (tick % 2)
		if tick % 4 == 3:
			stage.camera.reset_physics_interpolation()
	while Engine.get_physics_frames() < first_tick + 12:
		check_equal(Stage.count(await stage.picture()), 0)
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60
	_each_tick = func() -> void: pass


func test_split_screen_has_detail_at_opposite_corners() -> void:
	var stage := Stage.new(self, Stage.flat_map(1025))
	stage.terrain.material = Stage.material_of(LEVEL_CODE)
	stage.look_down(60.0, CORNER + Vector3.UP * 5.0)
	var other := _second_view(stage, 60.0, -CORNER + Vector3.UP * 5.0)
	stage.terrain.viewers = [stage.camera, other.get_camera_3d()]

	check_equal(Stage.count(await stage.picture(), Color.GREEN), 64 * 64)
	check_equal(Stage.count(other.get_texture().get_image(), Color.GREEN), 64 * 64)
	check(stage.terrain.get_stats().patches <= 50, "it culls to both")


func test_a_minimap_sees_the_whole_map_with_detail_at_the_player() -> void:
	var stage := Stage.new(self, Stage.flat_map(1025))
	stage.terrain.material = Stage.material_of(LEVEL_CODE)
	stage.camera.position = CORNER + Vector3.UP * 2.0
	var minimap := _second_view(stage, 1020.0, Vector3.UP * 3000.0)
	stage.terrain.viewers = [stage.camera, minimap.get_camera_3d()]

	await stage.picture()
	var image := minimap.get_texture().get_image()
	check_equal(Stage.count(image), 0)
	check_near(image.get_pixel(60, 60), Color.GREEN, 0.05)
	check_near(image.get_pixel(4, 4), Color.RED, 0.05)


func test_a_target_gets_the_detail_and_turns_culling_off_until_it_is_freed() -> void:
	var stage := Stage.new(self, Stage.flat_map(1025))
	stage.terrain.material = Stage.material_of(LEVEL_CODE)
	stage.look_down(1020.0)
	var target := stage.add_target(CORNER)
	stage.terrain.viewers = [target]
	check_near(await stage.color_at(CORNER), Color.GREEN, 0.05)
	check_near(await stage.color_at(Vector3.ZERO), Color.RED, 0.05)
	check_equal(stage.terrain.get_stats().patches, stage.terrain.select(CORNER).size())

	target.free()
	check_near(await stage.color_at(CORNER), Color.RED, 0.05)
	stage.look_down(60.0)
	check_near(await stage.color_at(Vector3.ZERO), Color.GREEN, 0.05)


func test_a_plateau_seen_from_below_is_never_culled() -> void:
	var height_at := func(x: int, z: int) -> float: return 3000.0 * int(absi(x - 64) < 20 and absi(z - 64) < 20)
	var map := Stage.map_of(Vector2i(129, 129), height_at)
	var stage := Stage.new(self, map)
	stage.camera.fov = 2.0
	stage.camera.position = Vector3(0.0, 2500.0, 900.0)
	stage.camera.look_at(Vector3(0.0, 2950.0, 0.0))
	check_near(await stage.color_at(Vector3(0.0, 2950.0, 0.0)), Color.GREEN, 0.05)

	stage.camera.position.y = 5500.0
	check_equal(Stage.count(await stage.picture(), Color.GREEN), 0)
	map.set_region(Rect2i(45, 45, 39, 39), Stage.filled(39 * 39, 6000.0))
	check_near(await stage.color_at(Vector3(0.0, 5950.0, 0.0)), Color.GREEN, 0.05, "raised by an edit")

	stage.camera.position.y = 11500.0
	stage.terrain.height_scale = 2.0
	check_near(await stage.color_at(Vector3(0.0, 11950.0, 0.0)), Color.GREEN, 0.05, "raised by height_scale")


## Anywhere over the middle of the map, looking down steeply enough that the ground fills the view.
func _jump(camera: Camera3D, step: int) -> void:
	camera.position = Vector3(250.0 * sin(step * 2.0), 40.0, 250.0 * cos(step * 5.0))
	camera.rotation = Vector3(-1.05, 1.2 * step, 0.0)


func _second_view(stage: Stage, width: float, eye: Vector3) -> SubViewport:
	var view := SubViewport.new()
	view.size = stage.size
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera: Camera3D = stage.camera.duplicate()
	camera.set_orthogonal(width, 0.05, 5000.0)
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), eye)
	view.add_child(camera)
	stage.add_child(view)
	return view
