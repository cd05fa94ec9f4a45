@tool
extends TestCase
## A new user's first minutes, in order: each test leaves the editor as the next one needs it.

const SCENE = "res://world.tscn"


func test_a_new_terrain_draws_nothing_and_warns():
	EditorInterface.open_scene_from_path(SCENE)
	EditorInterface.set_main_screen_editor("3D")
	await frames(5)
	EditorInterface.edit_node(_terrain())
	await _photograph("editor_empty")
	check_equal(_terrain().get_stats().patches, 0)
	check("Import As" in _shown_warning())


func test_a_file_dragged_onto_the_slot_is_drawn():
	var slot = _row_of("heightmap").find_children("*", "EditorResourcePicker", true, false)[0]
	EditorInterface.get_file_system_dock().force_drag({"type": "files", "files": ["res://mountains.tif"]}, null)
	for event in [InputEventMouseMotion.new(), InputEventMouseButton.new()]:
		event.position = slot.get_global_rect().get_center()
		if event is InputEventMouseButton:
			event.button_index = MOUSE_BUTTON_LEFT
		get_viewport().push_input(event)
		await frames()
	if check(_terrain().heightmap is CdlodHeightmap, "the drop set the map"):
		await _look_from(Vector3(0, 500, 1200))
		await _photograph("editor_terrain")
		check_equal(_shown_warning(), "")
		check(_terrain().get_stats().patches > 0)


func test_detail_follows_the_editors_camera():
	_terrain().frustum_culling = false
	await _look_from(Vector3(0, 1e6, 1e5))
	var from_afar = _terrain().get_stats().triangles
	await _look_from(Vector3(0, 50, 5))
	check(_terrain().get_stats().triangles > from_afar)
	_terrain().frustum_culling = true


func test_a_tool_script_gets_real_answers():
	var hit = _terrain().raycast(Vector3.UP * 9000, Vector3.DOWN)
	check_near(hit.position.y, _terrain().get_height(Vector3.ZERO), 1e-3)
	check_equal(_terrain().raycast_many([Vector3.UP * 9000], [Vector3.ZERO]).rays, [0])
	check(_terrain().select(Vector3.ZERO)[0].rect.has_area())
	var index = SpatialIndex2D.new()
	index.add_ball(Vector2(5, 0), 1.0)
	var distances = []
	for ball in index.iter_ray(Vector2.ZERO, Vector2.RIGHT):
		distances.append(ball.distance)
	check_equal(distances, [4.0])
	var tree = QuadTree.new()
	tree.root = QuadTreeQuadrant.new()
	tree.split_on_cell(func(cell): return cell.span > 0.5)
	check_equal(QuadTree.json_deserialize(QuadTree.json_serialize(tree)).cell_count(), 5)


func test_a_saved_scene_holds_no_generated_data():
	EditorInterface.save_scene()
	await frames(5)
	var text = FileAccess.get_file_as_string(SCENE)
	check_equal(text.count("[node "), 2, text)
	check_equal(text.count("[ext_resource "), 1, text)
	check("res://mountains.tif" in text and "[sub_resource" not in text and text.length() < 500, text)


func test_the_scene_closes_and_opens_again():
	var closed = weakref(_terrain())
	EditorInterface.reload_scene_from_path(SCENE)
	await frames(5)
	check_equal(closed.get_ref(), null)
	await _look_from(Vector3(0, 500, 1200))
	check(_terrain().get_stats().patches > 0)


func test_the_help_has_our_text():
	EditorInterface.get_script_editor().goto_help("class_name:SpatialIndex2D")
	EditorInterface.set_main_screen_editor("Script")
	await _photograph("editor_help")
	var pages = EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false)
	var text = "".join(pages.map(func(page): return page.get_parsed_text()))
	check("iter_ray" in text, "the page lists the methods")
	check("currently no description" not in text, "every member is described")


func _terrain():
	return EditorInterface.get_edited_scene_root().get_node("Terrain")


func _row_of(property):
	var rows = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	return rows.filter(func(row): return row.get_edited_property() == property)[0]


func _look_from(offset):
	var ground = Vector3(0, _terrain().get_height(Vector3.ZERO), 0)
	EditorInterface.get_editor_viewport_3d().get_camera_3d().look_at_from_position(ground + offset, ground)
	await _redraw()


## The tooltip of the warning sign in the Scene dock.
func _shown_warning():
	var shown = ""
	for tree in EditorInterface.get_base_control().find_children("*", "Tree", true, false):
		if tree.is_visible_in_tree() and tree.get_root() and tree.get_root().get_text(0) == "World":
			var row = tree.get_root().get_first_child()
			for button in row.get_button_count(0):
				if "warning" in row.get_button_tooltip_text(0, button):
					shown += row.get_button_tooltip_text(0, button).replace("\n", " ")
	return shown


func _photograph(picture_name):
	# The docks update on timers.
	await get_tree().create_timer(1.5).timeout
	await _redraw()
	keep_picture(get_viewport().get_texture().get_image(), picture_name)


## The editor draws only when something has changed.
func _redraw():
	await frames(3)
	RenderingServer.force_draw()
