@tool
extends TestCase
## Mouse and key events for the editor. A stroke takes no frame, so no clock bears on it.

const PATIENCE_MSEC = 60_000

## Where the camera is. It looks at the origin.
var eye = Vector3(0, 110, 90)


func until(condition, note):
	var deadline = Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await frames()
	return check(condition.call(), note)


func look():
	var camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(eye, Vector3.ZERO)
	return camera


func pixel_of(point):
	return look().unproject_position(point) + EditorInterface.get_editor_viewport_3d().get_parent().global_position


func move_to(pixel, is_held = false, modifier = ""):
	_send_mouse(InputEventMouseMotion.new(), pixel, is_held, modifier)


func set_button(pixel, is_held, modifier = ""):
	var event = InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = is_held
	_send_mouse(event, pixel, is_held, modifier)


func click_at(pixel):
	move_to(pixel)
	set_button(pixel, true)
	set_button(pixel, false)


## Presses at the first of some global points, and lets go at the last. `modifier` is "shift" or "ctrl".
func drag(points, modifier = "", moves_a_leg = 1):
	var pixels = points.map(pixel_of)
	move_to(pixels[0], false, modifier)
	set_button(pixels[0], true, modifier)
	for leg in range(1, pixels.size()):
		for move in moves_a_leg:
			move_to(pixels[leg - 1].lerp(pixels[leg], (move + 1.0) / moves_a_leg), true, modifier)
	set_button(pixels[-1], false, modifier)


## The pointer must be over the 3D view.
func type(key, modifiers = []):
	for is_held in [true, false]:
		var event = InputEventKey.new()
		event.keycode = key
		event.pressed = is_held
		event.shift_pressed = "shift" in modifiers
		event.command_or_control_autoremap = "ctrl" in modifiers
		get_viewport().push_input(event)


func undo():
	type(KEY_Z, ["ctrl"])


func redo():
	type(KEY_Z, ["ctrl", "shift"])


func _send_mouse(event, pixel, is_held, modifier):
	event.position = pixel
	event.global_position = pixel
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if is_held else 0
	event.shift_pressed = modifier == "shift"
	event.command_or_control_autoremap = modifier == "ctrl"
	get_viewport().push_input(event)
