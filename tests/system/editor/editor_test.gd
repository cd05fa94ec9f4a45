@tool
extends TestCase
## A new user's first minutes, in order: each test leaves the editor as the next one needs it.

const SCENE = "res://world.tscn"
const WORLD = "res://world.qland"
const VRT = """<VRTDataset rasterXSize="150000" rasterYSize="150000">
<VRTRasterBand band="1">%s</VRTRasterBand></VRTDataset>"""
const VRT_SOURCE = """<SimpleSource><SourceFilename>%s</SourceFilename><SrcRect xOff="0" yOff="0" xSize="2" ySize="2"/>
<DstRect xOff="%d" yOff="%d" xSize="2" ySize="2"/></SimpleSource>"""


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


## Compatibility overexposes what a light with shadows falls on. One without them is as on the other renderers.
func test_the_preview_sun_does_not_overexpose_the_ground():
	_terrain().ground_layers = [CdlodLayer.new()]
	_terrain().ground_layers[0].color = Color(0.4, 0.4, 0.4)
	var previewed = await _mean_color()
	var sun = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-60, 150, 0)
	_terrain().add_child(sun)
	check_near(previewed, await _mean_color(), 0.08)
	sun.free()
	_terrain().ground_layers = []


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


func test_a_glb_dropped_on_a_scatter_grows_round_the_editors_camera():
	var tree = MeshInstance3D.new()
	tree.mesh = CylinderMesh.new()
	tree.mesh.height = 8.0
	tree.mesh.radial_segments = 4
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	document.append_from_scene(tree, state)
	document.write_to_filesystem(state, "res://tree.glb")
	tree.free()
	EditorInterface.get_resource_filesystem().scan()
	while not ResourceLoader.exists("res://tree.glb"):
		await frames()
	await _scan_end()

	var scatter = CdlodScatter.new()
	scatter.density = 0.001
	var model = load("res://tree.glb").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	for pair in [[_terrain(), scatter], [scatter, model]]:
		pair[0].add_child(pair[1])
		pair[1].owner = EditorInterface.get_edited_scene_root()
	EditorInterface.edit_node(scatter)
	await _look_from(Vector3(0, 60, 120))
	while scatter.get_stats().instances < 500:
		await frames()
	await _photograph("editor_scatter")
	check_equal(scatter.get_warnings(), [])
	EditorInterface.save_scene()
	await frames(5)
	var text = FileAccess.get_file_as_string(SCENE)
	check("res://tree.glb" in text and "layers" not in text and text.length() < 900, text)
	scatter.free()


func test_the_help_has_our_text():
	EditorInterface.get_script_editor().goto_help("class_name:SpatialIndex2D")
	EditorInterface.set_main_screen_editor("Script")
	await _photograph("editor_help")
	var pages = EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false)
	var text = "".join(pages.map(func(page): return page.get_parsed_text()))
	check("iter_ray" in text, "the page lists the methods")
	check("currently no description" not in text, "every member is described")


func test_the_tools_menu_joins_files_from_outside_the_project():
	var dialog = await _join([_tile(0), _tile(3)], {"GapHeight": -5.0, "Precision": 0.5})
	while dialog.visible:
		await frames()
	await frames(5)
	check_equal(load(WORLD).get_region(Rect2i(0, 0, 5, 1)), [1, 2, -5, 1, 2], "rounded, with the gap filled")
	check_equal(EditorInterface.get_resource_filesystem().get_file_type(WORLD), "CdlodHeightmap")
	check_equal(EditorInterface.get_selected_paths(), [WORLD])


func test_joining_again_reaches_the_open_map_which_is_read_only():
	var map = load(WORLD)
	var dialog = await _join([_tile(0), _tile(2)])
	while dialog.visible:
		await frames()
	check_equal(map.get_region(Rect2i(Vector2i.ZERO, map.get_size())), [1, 2, 1, 2, 3, 4, 3, 4])
	EditorInterface.edit_resource(map)
	await _photograph("editor_joined")
	check(_row_of("cell_size").read_only and _row_of("memory_budget").read_only)


func test_a_join_shows_its_error():
	var dialog = await _join([_tile(0), _outside("notes.asc", "no heights")])
	while dialog.get_ok_button().disabled:
		await frames()
	await _photograph("editor_join_error", dialog)
	var lines = dialog.find_children("*", "Label", true, false).filter(func(label): return label.is_visible_in_tree())
	check(dialog.visible and lines.any(func(line): return "Cannot write" in line.text and "notes.asc" in line.text))
	dialog.hide()


func test_a_join_shows_its_progress_and_can_be_cancelled():
	var before = [FileAccess.get_md5(WORLD), _project_files()]
	var dialog = await _join([_outside("vast.vrt", _vast())])
	var bar = dialog.find_children("*", "ProgressBar", true, false)[-1]
	while bar.value == 0.0 and dialog.get_ok_button().disabled:
		await frames()
	check(bar.is_visible_in_tree() and bar.value > 0.0 and bar.value < 100.0)
	await _photograph("editor_joining", dialog)
	dialog.get_cancel_button().pressed.emit()
	while dialog.get_ok_button().disabled:
		await frames()
	check_equal([FileAccess.get_md5(WORLD), _project_files()], before)


func test_a_long_import_shows_its_progress_and_escape_cancels_it_for_good():
	FileAccess.open("res://vast.vrt", FileAccess.WRITE).store_string(_vast())
	var escape = InputEventKey.new()
	escape.keycode = KEY_ESCAPE
	expect_warning("was cancelled, so it cannot be used yet")
	expect_error("Error importing 'res://vast.vrt'")
	await _import_and_cancel(escape)
	var project = EditorInterface.get_resource_filesystem()
	for scan in [project.scan_sources, project.scan]:
		await _scan_end()
		scan.call()
	await _scan_end()
	check(
		not Array(DirAccess.get_files_at("res://.godot/imported")).any(
			func(file): return "vast" in file and "qland" in file
		)
	)


func test_a_cancelled_reimport_keeps_the_last_one():
	_set_import_option("crop", Rect2i(0, 0, 2, 2))
	EditorInterface.get_resource_filesystem().reimport_files(["res://vast.vrt"])
	_set_import_option("crop", Rect2i())
	var click = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	expect_warning("keeps the heights and options of its last import")
	await _import_and_cancel(click)
	check_near(load("res://vast.vrt").get_region(Rect2i(0, 0, 2, 2)), [1.1, 2, 3, 4], 1e-6)


func _terrain():
	return EditorInterface.get_edited_scene_root().get_node("Terrain")


func _row_of(property):
	var rows = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	return rows.filter(func(row): return row.get_edited_property() == property)[0]


## Writes a file outside the project.
func _outside(file_name, text):
	var path = ProjectSettings.globalize_path("res://").path_join("..").path_join(file_name).simplify_path()
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _tile(x):
	return _outside("tile_%d.asc" % x, "ncols 2\nnrows 2\nxllcorner %d\nyllcorner 0\ncellsize 1\n1.1 2\n3 4\n" % x)


## Two tiles at the corners of 22,500 million samples: no machine finishes them before they are cancelled.
func _vast():
	return VRT % (VRT_SOURCE % [_tile(0), 0, 0] + VRT_SOURCE % [_tile(0), 149998, 149998])


func _project_files():
	var folder = DirAccess.open("res://")
	folder.include_hidden = true
	return folder.get_files()


## Opens the dialog from the menu, fills it in, and starts the join.
func _join(paths, fields = {}):
	for menu in EditorInterface.get_base_control().find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Join Heightmaps...":
				menu.index_pressed.emit(index)
	await frames(2)
	var dialog = get_last_exclusive_window()
	var list = dialog.get_child(0).find_children("*", "ItemList", true, false)[0]
	for index in list.item_count:
		list.select(index, false)
	_button(dialog, "Remove").pressed.emit()
	_button(dialog, "Add Files...").pressed.emit()
	await _choose(dialog, "files_selected", PackedStringArray(paths))
	_button(dialog, "Fill at").button_pressed = "GapHeight" in fields
	for field in fields:
		dialog.find_child(field, true, false).value = fields[field]
	dialog.get_ok_button().pressed.emit()
	await _choose(dialog, "file_selected", WORLD)
	return dialog


func _button(dialog, text):
	return dialog.find_children("*", "Button", true, false).filter(func(button): return button.text == text)[0]


func _choose(dialog, signal_name, choice):
	await frames(2)
	var chooser = get_last_exclusive_window()
	check(chooser is EditorFileDialog and chooser.get_parent() == dialog)
	chooser.hide()
	chooser.emit_signal(signal_name, choice)


func _set_import_option(option, value):
	var settings = ConfigFile.new()
	settings.load("res://vast.vrt.import")
	settings.set_value("params", option, value)
	settings.save("res://vast.vrt.import")


## No frame of the scene tree passes during an import, so this acts from the pictures that the import draws.
func _import_and_cancel(event):
	var project = EditorInterface.get_resource_filesystem()
	var bars = []
	var seen = {frame = -1}
	var watch = func():
		var is_import_drawing = seen.frame == Engine.get_process_frames()
		seen.frame = Engine.get_process_frames()
		if not is_import_drawing or event.pressed:
			return
		var window = get_last_exclusive_window()
		var picture = window.get_texture().get_image()
		var centre = Vector2i(window.get_visible_rect().get_center())
		var bar = picture.get_region(Rect2i(centre - Vector2i(50, 10), Vector2i(100, 12))).get_data()
		if bar not in bars:
			bars.append(bar)
		if bars.size() == 2:
			keep_picture(picture, "editor_importing")
			# As when the user comes back from another program.
			project.scan_sources()
			event.window_id = window.get_window_id()
			event.pressed = true
			if event is InputEventMouseButton:
				event.position = centre + Vector2i(0, 30 * EditorInterface.get_editor_scale())
			Input.parse_input_event(event)
	project.update_file("res://vast.vrt")
	await _scan_end()
	RenderingServer.frame_post_draw.connect(watch)
	project.reimport_files(["res://vast.vrt"])
	RenderingServer.frame_post_draw.disconnect(watch)
	check_equal(bars.size(), 2, "the figure on the bar rose")


func _scan_end():
	await frames(5)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames()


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


func _mean_color():
	await _look_from(Vector3(0, 300, 30))
	var picture = EditorInterface.get_editor_viewport_3d().get_texture().get_image()
	picture = picture.get_region(Rect2i(picture.get_size() / 4, picture.get_size() / 2))
	picture.resize(1, 1, Image.INTERPOLATE_TRILINEAR)
	return picture.get_pixel(0, 0)


func _photograph(picture_name, viewport = get_viewport()):
	# The docks update on timers.
	await get_tree().create_timer(1.5).timeout
	await _redraw()
	keep_picture(viewport.get_texture().get_image(), picture_name)


## The editor draws only when something has changed.
func _redraw():
	await frames(3)
	RenderingServer.force_draw()
