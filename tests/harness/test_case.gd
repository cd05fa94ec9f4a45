class_name TestCase
extends Node
## The base of every engine test. Each `test_*` method runs on its own instance, in the tree, and may `await`.
## A check gives whether it held, so that a test can stop early.

const FAILURES_SHOWN := 10

var assertion_count := 0
var _failure_count := 0


func check(condition: bool, note := "") -> bool:
	assertion_count += 1
	return condition or _fail("a check failed", note)


## Numbers compare across int and float, and arrays across their packed and typed forms.
func check_equal(actual: Variant, expected: Variant, note := "") -> bool:
	assertion_count += 1
	return _are_alike(actual, expected, -1.0) or _fail("expected %s, got %s" % [expected, actual], note)


## For numbers, vectors, colours and arrays of them. NAN is near nothing.
func check_near(actual: Variant, expected: Variant, tolerance: float, note := "") -> bool:
	assertion_count += 1
	if _are_alike(actual, expected, tolerance):
		return true
	return _fail("expected %s within %s, got %s" % [expected, tolerance, actual], note)


## Exactly one engine error that contains the text must follow, before the test ends.
func expect_error(text: String) -> void:
	assertion_count += 1
	printerr("@test error ", text)


func expect_warning(text: String) -> void:
	assertion_count += 1
	printerr("@test warning ", text)


## Marks the test as skipped; it should then return.
func skip(reason: String) -> void:
	printerr("@test skip ", reason)


## Shows a line under the suite's result.
func remark(text: String) -> void:
	printerr("@test remark ", text)


func frames(count := 1) -> void:
	for _frame: int in count:
		await get_tree().process_frame


func physics_frames(count := 1) -> void:
	for _frame: int in count:
		await get_tree().physics_frame


## Waits until a terrain draws all the pages that it wants. The first release has none to wait for.
static func until_loaded(terrain: Node) -> void:
	while terrain.has_method("is_loading") and terrain.call("is_loading"):
		await terrain.get_tree().process_frame


## Loads afresh. `load_threaded_request` would do, but now and then the engine leaks its token, whatever the resource.
func load_on_a_thread(path: String) -> Resource:
	var thread := Thread.new()
	thread.start(ResourceLoader.load.bind(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	return thread.wait_to_finish()


## The next frame that the viewport draws. Never returns in a headless run.
func capture(viewport: Viewport = null) -> Image:
	await RenderingServer.frame_post_draw
	return (viewport if viewport else get_viewport()).get_texture().get_image()


func push_key(viewport: Viewport, key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	viewport.push_input(event)


func push_click(viewport: Viewport, point: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	var event := InputEventMouseButton.new()
	event.position = point
	event.button_index = button
	event.button_mask = 1 << (button - 1)
	event.pressed = true
	viewport.push_input(event)


## Saves a picture under `target/pictures`, for a person to look at.
func keep_picture(image: Image, picture_name: String) -> void:
	var folder := OS.get_environment("QUADLAND_PICTURES")
	DirAccess.make_dir_recursive_absolute(folder)
	image.save_png(folder.path_join(picture_name.trim_suffix(".png") + ".png"))


## The path of a real elevation file, or "" where that optional folder is absent.
func shared_data_path(file: String) -> String:
	var path := OS.get_environment("QUADLAND_DATA").path_join(file).simplify_path()
	return path if FileAccess.file_exists(path) else ""


func _fail(message: String, note: String) -> bool:
	_failure_count += 1
	if _failure_count <= FAILURES_SHOWN:
		var line := "%s%s (assertion %d)" % [note + ": " if note else "", message.left(400), assertion_count]
		printerr("@test fail ", line.replace("\n", " "))
	return false


## A negative tolerance asks for equality.
func _are_alike(a: Variant, b: Variant, tolerance: float) -> bool:
	if typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY:
		if a.size() != b.size():
			return false
		for index: int in a.size():
			if not _are_alike(a[index], b[index], tolerance):
				return false
		return true
	if _kind_of(a) != _kind_of(b):
		return false
	return a == b or (tolerance >= 0.0 and _distance(a, b) <= tolerance)


func _kind_of(value: Variant) -> int:
	match typeof(value):
		TYPE_INT:
			return TYPE_FLOAT
		TYPE_STRING_NAME:
			return TYPE_STRING
		TYPE_NIL:
			return TYPE_OBJECT
	return typeof(value)


func _distance(a: Variant, b: Variant) -> float:
	match _kind_of(a):
		TYPE_FLOAT:
			return absf(a - b)
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4:
			return (a - b).length()
		TYPE_COLOR:
			return Vector4(a.r - b.r, a.g - b.g, a.b - b.b, a.a - b.a).length()
		TYPE_RECT2, TYPE_AABB:
			return (a.position - b.position).length() + (a.size - b.size).length()
	return INF
