@tool
extends "res://hands.gd"
## Finds its way round the editor and the terrain's toolbar.


## Software drawing would take most of the time.
func _init():
	RenderingServer.render_loop_enabled = false


func scene():
	return EditorInterface.get_edited_scene_root()


func terrain():
	return scene().get_node("Terrain")


func height(x, z):
	return terrain().get_height(Vector3(x, 0, z))


func ground(x, z):
	return Vector3(x, height(x, z), z)


func new_terrain(map):
	var land = CdlodTerrain.new()
	land.name = "Terrain"
	land.heightmap = map
	return land


func write_scene(path, root):
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, path)


## Saves a scene of one terrain, opens it, and selects the terrain.
func open_new(path, land):
	var root = Node3D.new()
	root.name = "Level"
	root.add_child(land)
	land.owner = root
	write_scene(path, root)
	EditorInterface.open_scene_from_path(path)
	await until(func(): return scene() and scene().scene_file_path == path, "the scene opens")
	EditorInterface.set_main_screen_editor("3D")
	await select(terrain())


func add_node(node, parent, node_name):
	node.name = node_name
	parent.add_child(node)
	node.owner = scene()
	return node


func select(node):
	EditorInterface.get_selection().clear()
	if node:
		EditorInterface.get_selection().add_node(node)
	await laid_out()


## The toolbar changes in the next frame, and its containers then take a frame each to move what they hold.
func laid_out():
	var places = null
	await frames(2)
	while places != _places():
		places = _places()
		await frames()


## A control of the toolbar, by its name or its text.
func control(title):
	for part in _toolbar():
		if part.name == title or part is Button and part.text == title:
			return part
	return null


func message():
	return control("Message").text


func press(title):
	var button = control(title)
	check(button.is_visible_in_tree(), title + " is shown")
	click_at(button.get_global_rect().get_center())
	await laid_out()


func pick(strip, item):
	var list = control(strip)
	list.force_update_list_size()
	for index in list.item_count:
		if list.get_item_text(index) == item:
			click_at(list.global_position + list.get_item_rect(index).get_center())


## Takes up a tool, and sets its sliders.
func take(tool, settings = {}):
	await press(tool)
	for setting in settings:
		control(setting).value = settings[setting]


func step_count():
	var manager = get_parent().get_parent().get_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene())).get_current_action() + 1


## Drags a scene from the FileSystem dock to a global point, and returns the new node.
func drop(path, point):
	await select(scene())
	var count = scene().get_child_count()
	EditorInterface.get_file_system_dock().force_drag({"type": "files", "files": [path]}, null)
	# The editor goes by the system's own mouse, and places its preview in a physics frame.
	get_viewport().warp_mouse(pixel_of(point))
	for _move in 2:
		move_to(pixel_of(point), true)
		await physics_frames(2)
	set_button(pixel_of(point), false)
	await until(func(): return scene().get_child_count() > count, "the scene is dropped")
	return scene().get_child(-1)


func save():
	EditorInterface.save_scene_as(scene().scene_file_path, false)
	await frames()


func reopen():
	var old = weakref(scene())
	EditorInterface.reload_scene_from_path(scene().scene_file_path)
	await until(func(): return old.get_ref() == null and scene(), "the scene opens again")
	await select(terrain())


func photograph(picture_name):
	await laid_out()
	look()
	await frames(2)
	await until_loaded(terrain())
	RenderingServer.force_draw()
	var picture = get_viewport().get_texture().get_image()
	keep_picture(picture, picture_name)
	return picture


func _toolbar():
	var parts = []
	for bar in EditorInterface.get_editor_main_screen().find_children("Terrain*", "VBoxContainer", true, false):
		parts += bar.find_children("*", "Control", true, false)
	return parts


func _places():
	return _toolbar().map(func(part): return part.get_global_rect())
