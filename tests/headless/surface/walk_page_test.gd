# physics: GodotPhysics3D, Jolt Physics
extends TestCase

const Grounds := preload("grounds.gd")
const WALK := "res://pages/walk/walk.tscn"

var page: Node3D = load(WALK).instantiate()


func press(key: Key, is_pressed := true) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func click(point: Vector3) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = true
	event.position = get_viewport().get_camera_3d().unproject_position(point)
	get_viewport().push_input(event, true)


func test_walk_blast_a_crater_and_roll_a_ball_into_it() -> void:
	add_child(page)
	var start: Vector3 = page.walker.position
	for solid in page.flora.trees + [page.flora.rocks]:
		solid.paint(start, 80.0, 0.0)
	press(KEY_W)
	await physics_frames(300)
	press(KEY_W, false)
	await physics_frames(20)
	check(page.walker.position.distance_to(start) > 30.0 and page.walker.is_on_floor())

	var target: Vector3 = page.walker.to_global(Vector3(1, 0, -9))
	target.y = page.terrain.get_height(target)
	var grass: CdlodScatter = page.terrain.get_node("Grass")
	var crater := AABB(target - Vector3.ONE * 3.0, Vector3.ONE * 6.0)
	check(grass.get_instances(crater).size() > 100)
	click(target)
	check(grass.get_instances(crater).is_empty())
	check_near(page.terrain.get_height(target), target.y - 2.0, 0.2)
	press(KEY_B)
	press(KEY_B, false)
	await physics_frames(1200)
	check_near(page.balls.get_child(0).position, target + Vector3.DOWN * 1.5, 1.5)
	check(page.get_statistics().begins_with("1 craters, 1 balls"))


func test_a_felled_tree_stays_felled_after_a_save_and_a_load() -> void:
	add_child(page)
	var trees: CdlodScatter = page.flora.trees[0]
	var ids := trees.get_instances(AABB(page.walker.position - Vector3.ONE * 40.0, Vector3.ONE * 80.0))
	await physics_frames(2)
	for id in [ids[0], ids[1]]:
		page.shoot(trees.get_instance_transform(id) * Vector3(1, 5, 0), trees.get_instance_transform(id).basis.x * -1.0)
		check(not trees.has_instance(id))
		if id == ids[0]:
			page.save_game()
	page.free()
	page = load(WALK).instantiate()
	add_child(page)
	page.load_game()
	check_equal([ids[0], ids[1]].map(page.flora.trees[0].has_instance), [false, true])
	DirAccess.remove_absolute(page.SAVED_GAME)


func test_the_walker_stays_on_another_map_through_a_blast_at_its_feet() -> void:
	add_child(page)
	page.set_heightmap(Grounds.map_of(Vector2i(60, 60), func(x, _z): return 1500.0 + x, Vector2(30, 30)))
	await physics_frames(30)
	page.blast(page.walker.position + Vector3.RIGHT * 65.0)
	await physics_frames(30)
	check(page.walker.is_on_floor())
	check_near(page.walker.position.y, page.terrain.get_height(page.walker.position), 0.1)
