@tool
extends "res://designer.gd"
## A level designer's first hour, in order: each test leaves the editor as the next one needs it.

const Record = preload("res://record.gd")
const IMPORTED = "res://mountains.tif"

static var records = {}


func test_an_empty_terrain_offers_maps_and_brings_them_into_view():
	await open_new("res://level.tscn", new_terrain(null))
	await photograph("tools_offers")
	control("MapSide").select(0)
	for offer in ["Mountains", "Endless", "File..."]:
		await press(offer)
		if offer == "File...":
			var chooser = get_last_exclusive_window()
			chooser.hide()
			chooser.file_selected.emit(ProjectSettings.globalize_path(IMPORTED))
			check_equal(terrain().heightmap, load(IMPORTED))
		check(absf(height(0, 0)) <= 10.0, offer)
		undo()
		check_equal([terrain().heightmap, terrain().position], [null, Vector3.ZERO])
		await laid_out()
	await press("Flat")
	check_equal([terrain().heightmap.get_size(), height(9, 9)], [Vector2i(257, 257), 0])
	check(terrain().heightmap.resource_path in message(), message())


func test_ground_far_overhead_is_named_and_one_click_fetches_it():
	terrain().position.y = 1265
	look()
	await photograph("tools_overhead")
	check_equal(message(), "The ground is 1,265 m above the origin.")
	await until(func(): return "Heights: 1,265 m to 1,265 m" in _facts(), "the inspector follows")
	check("Size: 257 × 257 samples\nExtent: 256 m × 256 m" in _facts(), _facts())
	await press("Bring It to the Origin")
	check_equal([height(0, 0), message()], [0, "The ground is now at the origin."])


func test_a_click_on_the_ground_selects_the_terrain():
	await select(null)
	check(not control("Raise").is_visible_in_tree())
	click_at(pixel_of(Vector3(0, 0, -400)))
	await laid_out()
	check_equal(EditorInterface.get_selection().get_selected_nodes(), [], "beyond the map")
	click_at(pixel_of(ground(40, 20)))
	await until(control("Raise").is_visible_in_tree, "the toolbar shows")
	check_equal(EditorInterface.get_selection().get_selected_nodes(), [terrain()])
	await laid_out()


func test_the_brush_shows_on_the_ground_and_brackets_resize_it():
	await take("Raise", {"Size": 32})
	var bare = await photograph("tools_brush")
	move_to(pixel_of(ground(70, 20)))
	type(KEY_BRACKETRIGHT)
	check_equal(control("Size").value, 40)
	var picture = await photograph("tools_brush")
	var pixels = [48.0, 50.4, 70.0, 89.6, 92.0].map(func(x): return pixel_of(ground(x, 20)))
	var is_lit = func(pixel): return picture.get_pixelv(pixel) != bare.get_pixelv(pixel)
	check_equal(pixels.map(is_lit), [false, true, true, true, false], "its rim and its middle")
	type(KEY_BRACKETLEFT)
	check_equal(control("Size").value, 32)


func test_raising_and_lowering():
	await take("Raise", {"Strength": 100})
	_step(drag.bind([ground(-50, -30), ground(-20, -30), ground(-50, -30), ground(-20, -30)]))
	check(height(-35, -30) > 5.0)
	_step(drag.bind([ground(40, 30)], "ctrl"))
	check_near(height(40, 30), -0.64, 0.01)
	await take("Lower")
	var field = control("Strength").get_parent().get_child(-1).get_line_edit()
	click_at(field.get_global_rect().get_center())
	await laid_out()
	field.text = "100"
	_step(drag.bind([ground(40, 30)]))
	check_near(height(40, 30), -1.28, 0.01, "a number that was typed counts without Enter")


func test_a_stroke_is_the_same_at_any_frame_rate():
	var points = [ground(-60, -10), ground(-30, -35), ground(10, -20)]
	var results = []
	for moves in [1, 50]:
		drag(points, "", moves)
		results.append(terrain().heightmap.get_region(Rect2i(50, 70, 110, 70)))
		undo()
	check_near(results[0], results[1], 0.01)


func test_a_held_brush_keeps_working_and_escape_takes_the_stroke_back():
	var before = [Record.of(terrain()), step_count()]
	var pixel = pixel_of(ground(0, 20))
	set_button(pixel, true)
	await until(func(): return height(0, 20) < -2.0, "the ground sinks")
	type(KEY_ESCAPE)
	set_button(pixel, false)
	check_equal([Record.of(terrain()), step_count()], before)
	type(KEY_ESCAPE)
	check(control("Select").button_pressed)


func test_stamping_and_smoothing():
	await take("Stamp", {"Size": 70, "Strength": 40})
	_step(drag.bind([ground(35, -35)]))
	var peak = height(35, -35)
	check(peak > 10.0 and height(35, 5) == 0.0, str(peak))
	_step(drag.bind([ground(35, -35)], "shift"))
	check(height(35, -35) != peak and absf(height(35, -35) - peak) < 3.0, "Shift smooths")
	await take("Smooth")
	_step(drag.bind([ground(30, -30), ground(40, -30)]))

	await take("Stamp", {"Size": 20, "Strength": 50})
	control("StampMap").edited_resource = load(IMPORTED)
	_step(drag.bind([ground(-60, 30)]))
	var top = range(-68, -52).map(height.bind(30)).max()
	check(top > 5.0 and top <= 10.0, "a map of any heights is as tall as the strength says")
	control("StampMap").edited_resource = null


func test_flattening_and_a_ramp():
	await take("Flatten", {"Size": 24})
	var level = height(-35, -26)
	_step(drag.bind([ground(-35, -26), ground(-25, -26)]))
	check_near([height(-35, -30), height(-27, -22)], [level, level], 0.01)
	drag([ground(-35, -26)], "ctrl")
	_step(drag.bind([ground(0, -50)]))
	check_near(height(0, -50), level, 0.02, "Ctrl picked the height")
	await press("Fixed Height")

	await take("Ramp", {"Size": 12})
	_step(drag.bind([ground(-30, 20), ground(-30, -24)]))
	check_near([height(-32, -2), height(-28, -2)], [level / 2, level / 2], 0.02)


func test_a_hole_opens_and_closes():
	await take("Hole", {"Size": 8})
	var spot = ground(35, -18)
	_step(drag.bind([spot]))
	check(is_nan(height(35, -18)))
	_step(drag.bind([spot], "ctrl"))
	check_equal(height(35, -18), spot.y)
	undo()


func test_painting_and_tinting():
	await take("Paint", {"Size": 8})
	var spot = ground(0, 30)
	var automatic = terrain().get_layer_at(spot)
	check_near(control("PaintLayers").get_item_icon_modulate(4), Color(0.55, 0.48, 0.34), 0.001)
	pick("PaintLayers", "Soil")
	_step(drag.bind([ground(-30, 24), spot, ground(30, 0)]))
	check_equal([automatic, terrain().get_layer_at(spot)], [0, 3])
	await photograph("tools_paint")
	_step(drag.bind([spot], "ctrl"))
	check_equal(terrain().get_layer_at(spot), automatic)
	await take("Tint", {"Size": 30})
	_step(drag.bind([ground(40, 30), ground(55, 20)]))


func test_the_picker_shows_the_terrains_own_layers():
	var sand = CdlodLayer.new()
	sand.resource_name = "Sand"
	sand.albedo_texture = ImageTexture.create_from_image(Image.create(4, 4, false, Image.FORMAT_RGB8))
	terrain().ground_layers = [CdlodLayer.new(), sand] as Array[CdlodLayer]
	await take("Paint")
	var list = control("PaintLayers")
	check_equal(range(list.item_count).map(list.get_item_text), ["Automatic", "Layer 0", "Sand"])
	check_equal(list.get_item_icon(2), sand.albedo_texture)
	terrain().ground_layers = [] as Array[CdlodLayer]


func test_a_path_becomes_a_road():
	var path = add_node(Path3D.new(), scene(), "Road")
	path.curve = Curve3D.new()
	path.curve.add_point(Vector3(-40, 1, 0))
	path.curve.add_point(Vector3(40, 5, 0))
	path.position.z = 45
	await select(path)
	pick("RoadLayers", "Rock")
	var carve = click_at.bind(control("Carve Road").get_global_rect().get_center())
	_step(carve)
	check_near([height(0, 43), height(0, 47), height(0, 60)], [3, 3, 0], 1e-3)
	check_equal(terrain().get_layer_at(Vector3(0, 0, 45)), 1)
	undo()
	await press("Follow the Ground")
	_step(carve)
	check_near(height(0, 45), 0, 0.01)


func test_a_scatter_is_erased_and_added():
	var trees = add_node(CdlodScatter.new(), terrain(), "Trees")
	trees.meshes = [PrismMesh.new()] as Array[Mesh]
	trees.density = 0.05
	var count = func(): return trees.get_instances(AABB(Vector3(-5, -99, -5), Vector3(10, 198, 10))).size()
	var grown = count.call()
	await select(trees)
	await take("Scatter", {"Size": 40, "Strength": 100})
	_step(drag.bind([ground(0, 0)], "ctrl"))
	check(grown > 0 and count.call() == 0)
	_step(drag.bind([ground(0, 0)]))
	check_equal(count.call(), grown)


func test_a_dropped_scene_lands_on_the_ground_and_snaps_to_it():
	var crate = await drop("res://crate.tscn", ground(-35, -28))
	check_near(crate.position, ground(-35, -28), 0.5, "to the pixel")
	await select(null)
	click_at(pixel_of(crate.position + Vector3.UP * 2))
	await until(func(): return EditorInterface.get_selection().get_selected_nodes() == [crate], "it hides the ground")
	await select(null)
	# The editor snaps from the middle of what is drawn, which may be far from the origin.
	crate.position = Vector3(0, 60, 100)
	crate.get_child(0).position.x = 100
	terrain().sculpt(Vector3(100, 0, 100), 60, 7)
	await select(crate)
	move_to(pixel_of(Vector3.ZERO))
	type(KEY_PAGEDOWN)
	await until(func(): return crate.position.y < 60, "it snaps")
	check_near(crate.position.y, 7, 0.01)


func test_the_level_is_saved_and_opens_again():
	await select(terrain())
	await photograph("tools_level")
	await _save_and_reopen()


func test_brushes_work_on_every_kind_of_map_and_leave_its_file_alone():
	var hills = CdlodHeightmap.from_noise(Vector2i(257, 257))
	hills.save_paged("res://hills.qland").wait()
	var files = func(): return ["res://hills.qland", IMPORTED].map(FileAccess.get_md5)
	var untouched = files.call()
	var maps = {
		built_in = hills,
		endless = CdlodHeightmap.from_endless_noise(),
		paged = load("res://hills.qland"),
		imported = load(IMPORTED),
	}
	for kind in maps:
		await open_new("res://%s.tscn" % kind, new_terrain(maps[kind]))
		terrain().position.y = -height(0, 0)
		var twin = add_node(terrain().duplicate(), scene(), "Twin")
		twin.hide()
		var first = terrain().heightmap
		eye = Vector3(0, 100, 10) * first.cell_size.x
		await take("Raise")
		_step(drag.bind([ground(0, 0), ground(10, 0)]))
		check(height(0, 0) > 0.1, kind)
		check_equal(twin.heightmap, terrain().heightmap, "those that shared a map still do")
		check_equal(terrain().heightmap == first, kind in ["built_in", "endless"], kind)
		await _save_and_reopen()
	check_equal(files.call(), untouched)
	FileAccess.open(Record.FILE, FileAccess.WRITE).store_buffer(var_to_bytes(records))


func test_a_brush_gives_an_instance_a_map_of_its_own():
	var map = CdlodHeightmap.from_image(Image.create(65, 65, false, Image.FORMAT_L8))
	write_scene("res://inner.tscn", new_terrain(map))
	await open_new("res://outer.tscn", load("res://inner.tscn").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))
	var shared = terrain().heightmap
	await take("Raise")
	_step(drag.bind([ground(0, 0)]))
	check_equal([shared.resource_path.get_slice("::", 0), shared.get_sample(32, 32)], ["res://inner.tscn", 0])
	await _save_and_reopen()


## Runs what must be one step of the history, which undoes and redoes exactly.
func _step(action):
	var before = [Record.of(terrain()), step_count()]
	action.call()
	var after = [Record.of(terrain()), step_count()]
	check(after[0] != before[0], "something changed")
	check_equal(after[1], before[1] + 1, "one step")
	undo()
	check_equal([Record.of(terrain()), step_count()], before, "undone")
	redo()
	check_equal([Record.of(terrain()), step_count()], after, "redone")


func _save_and_reopen():
	var path = scene().scene_file_path
	records[path] = Record.of(terrain())
	await save()
	var saved = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()
	check_equal(Record.of(saved.get_node("Terrain")), records[path], path + " on disk")
	saved.free()
	await reopen()
	check_equal(Record.of(terrain()), records[path], path)


func _facts():
	return EditorInterface.get_inspector().find_children("*", "CdlodMapFacts", true, false)[0].text
