extends TestCase

const Custom := preload("custom.gd")
const Space := preload("space.gd")


class Unsaved:
	extends QuadTreeQuadrant

	func _prototype() -> QuadTreeQuadrant:
		return Unsaved.new()


func test_the_form_of_a_save() -> void:
	var tree: QuadTree = Space.new(2).full_tree(500.0, 1)
	tree.maximum_depth = 2
	tree.split_cell(tree.root.children[1])
	var save: Array[Dictionary] = QuadTree.json_serialize(tree)
	check_equal(save[0], {"maximum_depth": 2, "format": 1, "root_center": [0.0, 0.0]})
	check_equal(save[1].keys(), ["center", "span", "parent", "children"])
	check_equal(save[1].values(), [Vector2.ZERO, 500.0, -1, [1, 2, 7, 8]])
	check_equal(save[3].values(), [Vector2(-250, 250), 250.0, 0, [3, 4, 5, 6]])
	check_equal(save[4].values(), [Vector2(-375, 125), 125.0, 2, [-1, -1, -1, -1]])

	var flats: Array[FlatQuadTreeQuadrant] = tree.flatten()
	var fields := flats.map(func(flat): return [flat.center, flat.span, flat.parent, flat.children])
	check_equal(fields, save.slice(1).map(func(entry): return entry.values()))


func test_a_tree_comes_back_exactly_even_where_text_rounds_its_centers() -> void:
	for space in Space.both():
		var tree = space.uneven_tree(Space.seeded(4))
		tree.root.center = space.vector(0.1, 1.0 / 3.0, -1e-7 / 7.0)
		tree.root.span = 100.1
		var save: Array = space.serialize(tree)
		for form in [save, Space.through_text(save), bytes_to_var(var_to_bytes(save)), str_to_var(var_to_str(save))]:
			var loaded = space.deserialize(form)
			check_equal(Space.places(loaded), Space.places(tree))
			check_equal([loaded.maximum_depth, loaded.find_depth()], [tree.maximum_depth, tree.find_depth()])


func test_a_tiny_deep_tree_survives_text() -> void:
	for space in Space.both():
		var tree = space.new_tree(1e-9, 31)
		tree.split_on_points(space.packed([space.all(0)]), 0)
		var loaded = space.deserialize(Space.through_text(space.serialize(tree)))
		check_equal([loaded.find_depth(), Space.places(loaded)], [31, Space.places(tree)])


func test_a_root_too_small_for_text_comes_back_exactly() -> void:
	for space in Space.both():
		var tree = space.full_tree(1e-25, 2)
		tree.root.center = space.vector(3e-26, 0, -1e-30)
		check_equal(space.deserialize(Space.through_text(space.serialize(tree))).to_bytes(), tree.to_bytes())


func test_values_survive_bytes_and_json() -> void:
	for space in Space.both():
		var tree = _valued_tree(space)
		var save: Array = space.serialize(tree)
		check_equal(save[0].keys(), ["maximum_depth", "format", "root_center", "quadland_values"])
		var restored = space.new_tree()
		check(restored.restore(Space.through_text(save)) and save[0].format == 2)
		for loaded in [tree.from_bytes(tree.to_bytes()), space.deserialize(save), restored]:
			_check_alike(loaded, tree)

		for values in [[1], "none", Array(tree.leaf_values()).map(func(_value): return 65536)]:
			save[0].quadland_values = values
			expect_error('"quadland_values" of entry 0 is')
			check_equal(space.deserialize(save), null)
		save[0].format = 1
		check_equal(space.deserialize(save).value_at(space.all(20)), 0, "in format 1, the key is the game's own")


func test_damaged_bytes_give_one_error() -> void:
	var good: PackedByteArray = _valued_tree(Space.new(2)).to_bytes()
	var flipped := good.duplicate()
	flipped[30] ^= 4
	for bytes in [
		PackedByteArray(), good.slice(0, -1), flipped, "[{}]".to_utf8_buffer(), Space.new(3).new_tree().to_bytes()
	]:
		expect_error("QuadTree.from_bytes: the bytes ")
		check_equal(QuadTree.from_bytes(bytes), null)


func test_restore_warns_when_it_cannot_keep_the_class() -> void:
	var tree := Space.new(2).full_tree(1.0, 1, Unsaved.new())
	expect_warning("QuadTree.restore: the root has _prototype()")
	check(tree.restore(QuadTree.json_serialize(tree)))
	check_equal([tree.root.get_script(), tree.cell_count()], [null, 5])


func test_centers_as_text_of_any_engine_version() -> void:
	for text in ["(-250.0, 250.0)", "(-250, 250)", "Vector2(-2.5e2, 250)"]:
		var root := {"center": text, "span": 4, "parent": -1.0, "children": [-1.0, -1.0, -1.0, -1.0]}
		var tree := QuadTree.json_deserialize([{"maximum_depth": 3.0, "format": "a game's own key"}, root])
		check_equal([tree.root.center, tree.root.span, tree.maximum_depth], [Vector2(-250, 250), 4.0, 3])


func test_custom_data_survives_text_and_restore() -> void:
	var farm := _new_farm()
	farm.meta = {"season": "autumn"}
	farm.split_on_cell(func(plot): return plot.center.x <= 0.0)
	for plot in Space.cells_under(farm.root):
		plot.crop = "rye at %s" % plot.center
	var save := Space.through_text(QuadTree.json_serialize(farm))
	check_equal(farm.flatten()[3].crop, save[4].crop)

	var loaded := _new_farm()
	loaded.maximum_depth = 1
	var old_root := loaded.root
	check(loaded.restore(save) and loaded.root != old_root)
	check_equal(loaded.meta, {"season": "autumn", "cells_when_restored": farm.cell_count()})
	check_equal([Space.places(loaded), loaded.maximum_depth], [Space.places(farm), 3])
	check(Space.cells_under(loaded.root).all(func(plot): return plot.crop == "rye at %s" % plot.center))
	check_equal(loaded.root.children[2].get_meta("fields").slice(0, 3), [Vector2(32, -32), 32.0, 0])
	check_equal(QuadTree.json_deserialize(save).root.get_script(), null, "json_deserialize gives base classes")


func test_custom_data_in_an_octree() -> void:
	var space := Space.new(3)
	var save := Space.through_text(space.serialize(space.full_tree(8.0, 2, Custom.Room.new())))
	var loaded := space.new_tree(1.0, 8, Custom.Room.new())
	check(loaded.restore(save))
	check_equal(loaded.leaf_that_contains_point(Vector3.ONE).generation, 2)


func test_saved_data_never_sets_a_script_or_a_property() -> void:
	var save := QuadTree.json_serialize(Space.new(2).full_tree(1.0, 1))
	for entry in save:
		entry.merge({"script": Custom.Plot, "maximum_cells": 5})
	var restored := Space.new(2).new_tree()
	check(restored.restore(save))
	for tree in [restored, QuadTree.json_deserialize(save)]:
		check_equal([tree.get_script(), tree.root.get_script(), tree.maximum_cells], [null, null, 2_000_000])


func test_what_scripts_give_is_merged_over_the_built_in_keys() -> void:
	var farm := _new_farm()
	farm.root = Custom.Puppet.new()
	farm.root.make = func(): return Custom.FlatPuppet.new({"span": 9.0, "extra": 1})
	farm.meta = {"maximum_depth": 5, "format": "mine"}
	expect_warning('gave the key "format"')
	var save := QuadTree.json_serialize(farm)
	check_equal([save[0].maximum_depth, save[0].format], [5, 1])
	check_equal([save[1].span, save[1].extra, save[1].parent], [9.0, 1, -1])


func test_virtuals_that_give_the_wrong_thing() -> void:
	var tree := Space.new(2).full_tree(1.0, 1, Custom.Puppet.new())
	var root: QuadTreeQuadrant = tree.root
	var save := QuadTree.json_serialize(tree)
	root.make = func(): return RefCounted.new()
	expect_error("QuadTree.flatten: _flatten() gave")
	check_equal(tree.flatten(), [])
	root.make = func(): return Custom.FlatPuppet.new(3)
	expect_error("QuadTree.json_serialize: _to_dict() gave 3")
	check_equal(QuadTree.json_serialize(tree), [])
	for result in [3, QuadTreeQuadrant.new(), root.children[0]]:
		root.make = func(): return Custom.FlatPuppet.new(result)
		expect_error("QuadTree.restore: _unflatten() gave")
		check(not tree.restore(save) and tree.root == root)


func test_a_damaged_save_gives_one_error_and_changes_nothing() -> void:
	var farm := _new_farm()
	farm.split_cell(farm.root)
	var root := farm.root
	var good := Space.through_text(QuadTree.json_serialize(Space.new(2).full_tree(8.0, 2)))
	var damaged := [
		[], good.slice(0, 1), good.slice(0, -1), good.slice(1), good + [good.back()], [1, 2], [good[0], null]
	]
	damaged.append(OcTree.json_serialize(Space.new(3).new_tree()))
	for change in [
		[0, "format", 3],
		[0, "format", "one"],
		[0, "maximum_depth", -1],
		[0, "maximum_depth", null],
		[0, "root_center", [0.0]],
		[1, "children", [1, 6, 11, 99]],
		[1, "children", [1, 6, 11]],
		[1, "children", [1, 6, 11, -1]],
		[1, "children", [1, 6, 11, 11]],
		[1, "children", [1, 6, 11, 16.5]],
		[1, "children", "1, 6, 11, 16"],
		[1, "parent", 3],
		[1, "span", 0],
		[1, "span", NAN],
		[2, "children", [2, 3, 4, 0]],
		[3, "children", [1, 1, 1, 1]],
		[3, "parent", 6],
		[3, "parent", 1e300],
		[4, "center", "(nan, 1)"],
		[4, "center", "(1, 2"],
		[4, "span", "wide"],
	]:
		damaged.append(good.duplicate(true))
		damaged.back()[change[0]][change[1]] = change[2]
	for key in ["center", "span", "parent", "children"]:
		damaged.append(good.duplicate(true))
		damaged.back()[5].erase(key)

	for save in damaged:
		expect_error("QuadTree.json_deserialize: ")
		check_equal(QuadTree.json_deserialize(save), null)
		expect_error("QuadTree.restore: ")
		check(not farm.restore(save))
	check_equal([farm.root, farm.cell_count(), farm.maximum_depth, farm.meta], [root, 5, 3, {"season": "spring"}])


## These files stand for the saves in players' hands. Never change them: add new ones when the format changes.
func test_the_committed_saves_open() -> void:
	for space in Space.both():
		var expected = space.new_tree(100.1, 2, null)
		expected.root.center = space.vector(0.1, 1.0 / 3.0, -2.0)
		expected.split_cell(expected.root)
		expected.split_cell(expected.root.children[2])
		for form in ["format_1", "original"]:
			var path := "res://fixtures/trees/%s_%s.json" % [space.tree_name.to_lower(), form]
			var tree = space.deserialize(JSON.parse_string(FileAccess.get_file_as_string(path)))
			check_near(Space.places(tree), Space.places(expected), 1e-5 if form == "original" else 0.0, path)
			check_equal(tree.maximum_depth, 2)

	var farm := _new_farm()
	check(farm.restore(JSON.parse_string(FileAccess.get_file_as_string("res://fixtures/trees/quadtree_format_1.json"))))
	check_equal([farm.meta.season, farm.root.children[2].children[1].crop], ["autumn", "rye"])


func test_the_committed_saves_with_values_open() -> void:
	for space in Space.both():
		var path := "res://fixtures/trees/%s_" % space.tree_name.to_lower()
		var expected = _valued_tree(space)
		_check_alike(expected.from_bytes(FileAccess.get_file_as_bytes(path + "bytes_1.bin")), expected)
		_check_alike(
			space.deserialize(JSON.parse_string(FileAccess.get_file_as_string(path + "format_2.json"))), expected
		)


func _valued_tree(space: Space) -> RefCounted:
	var tree = space.new_tree(100.1, 5 - space.axes)
	tree.root.center = space.vector(0.1, 1.0 / 3.0, -2.0)
	tree.fill_box(space.box(space.all(0), space.all(200)), 65535)
	tree.fill_ball(space.vector(-70, 30, 20), 30.0, 7)
	return tree


func _check_alike(tree: RefCounted, expected: RefCounted) -> void:
	check_equal(Space.places(tree), Space.places(expected))
	check_equal([tree.leaf_values(), tree.maximum_depth], [expected.leaf_values(), expected.maximum_depth])


func _new_farm() -> Custom.Farm:
	var farm := Custom.Farm.new()
	farm.root = Custom.Plot.new()
	farm.root.span = 64.0
	farm.maximum_depth = 3
	return farm
