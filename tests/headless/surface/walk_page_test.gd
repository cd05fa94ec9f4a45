# physics: GodotPhysics3D, Jolt Physics
extends TestCase

const Grounds := preload("grounds.gd")

var page: Node3D = load("res://pages/walk/walk.tscn").instantiate()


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
	press(KEY_W)
	await physics_frames(300)
	press(KEY_W, false)
	await physics_frames(20)
	check(page.walker.position.distance_to(start) > 30.0 and page.walker.is_on_floor())

	var target: Vector3 = page.walker.to_global(Vector3(1, 0, -9))
	target.y = page.terrain.get_height(target)
	click(target)
	check_near(page.terrain.get_height(target), target.y - 2.0, 0.2)
	press(KEY_B)
	press(KEY_B, false)
	await physics_frames(1200)
	check_near(page.balls.get_child(0).position, target + Vector3.DOWN * 1.5, 1.5)
	check(page.get_statistics().begins_with("1 craters, 1 balls"))


func test_the_walker_stays_on_another_map_through_a_blast_at_its_feet() -> void:
	add_child(page)
	page.set_heightmap(Grounds.map_of(Vector2i(60, 60), func(x, _z): return 1500.0 + x, Vector2(30, 30)))
	await physics_frames(30)
	page.blast(page.walker.position + Vector3.RIGHT * 65.0)
	await physics_frames(30)
	check(page.walker.is_on_floor())
	check_near(page.walker.position.y, page.terrain.get_height(page.walker.position), 0.1)
