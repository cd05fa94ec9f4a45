extends TestCase

const Custom := preload("custom.gd")
const Space := preload("space.gd")
const AREA := Rect2(-16, -16, 32, 32)


func test_color_gives_the_tree_that_the_same_rule_gives_as_a_callable() -> void:
	var image := _speckled()
	for color in [Color.ORANGE_RED, Color.NAVY_BLUE, Color.GREEN]:
		var tree := _new_tree()
		tree.split_on_color(image, AREA, color)
		check_equal(tree.gen_lines(), _split_by_rule(_has_color.bind(image, color, 0.2)).gen_lines())
		check_equal(tree.cell_count() > 1, color != Color.GREEN)


func test_every_uncompressed_format() -> void:
	for format in range(Image.FORMAT_L8, Image.FORMAT_RGBE9995 + 1):
		var image := _speckled(format)
		if format < Image.FORMAT_RGBA4444:
			image.generate_mipmaps()
		_check_against_get_pixel(image, image)
		check_equal(image.get_format(), format, "the image is left as it was")


## Formats 39 to 42 are normalised, and 43 to 46 hold whole numbers. Older engines lack them, and test only RGBAH here.
func test_the_sixteen_bit_formats() -> void:
	for format in [Image.FORMAT_RGBAH] + range(39, ClassDB.class_get_integer_constant("Image", "FORMAT_MAX")):
		var image := _speckled(format)
		if format >= 43:
			image.set_pixel(3, 5, Color(3, 2, 1, 1))
			for x in range(0, 32, 3):
				image.set_pixel(x, x, Color(900, 2, 1, 1))
		_check_against_get_pixel(image, image)


func test_detail_splits_no_cell_that_is_smaller_than_a_pixel() -> void:
	var image := Image.create(100, 100, false, Image.FORMAT_L8)
	image.fill_rect(Rect2i(33, 21, 30, 30), Color.WHITE)
	var tree := Space.new(2).new_tree(50.0, 12)
	tree.split_on_detail(image, Rect2(-50, -50, 100, 100))
	check_equal(tree.find_depth(), 7, "cells of depth 6 are 1.56 pixels wide")


func test_an_image_too_large_to_convert_is_refused() -> void:
	expect_error("QuadTree.split_on_detail: image, converted to RGBAF, would take")
	_new_tree().split_on_detail(Image.create(8192, 8193, false, Image.FORMAT_RH), AREA)


func test_a_compressed_image() -> void:
	# Any bytes are valid DXT1 blocks: 8 of them for each 4 x 4 pixels.
	var blocks := PackedByteArray()
	blocks.resize(64 * 8)
	var random := Space.seeded(2)
	for _speck in 30:
		blocks[random.randi() % blocks.size()] = random.randi() % 256
	var image := Image.create_from_data(32, 32, false, Image.FORMAT_DXT1, blocks)
	var expanded: Image = image.duplicate()
	check_equal(expanded.decompress(), OK)
	_check_against_get_pixel(image, expanded)
	check(image.is_compressed())


func test_an_image_is_stretched_over_its_area_and_is_absent_outside_it() -> void:
	var image := Image.create(2, 1, false, Image.FORMAT_RGB8)
	image.set_pixel(1, 0, Color.RED)
	var area := Rect2(0, 0, 16, 8)
	var tree := _new_tree()
	tree.split_on_detail(image, area)
	var colors := tree.leaf_colors(image, area)
	var color_at := func(point): return colors[tree.leaf_index_at(point)]
	check_equal(tree.cell_count(), 9)
	var expected := [Color.BLACK, Color.RED, Color(0, 0, 0, 0)]
	check_equal([Vector2(4, 4), Vector2(12, 4), Vector2(12, 12)].map(color_at), expected)


func test_native_splits_make_custom_cells() -> void:
	var tree := Space.new(2).new_tree(16.0, 5, Custom.Plot.new())
	tree.split_on_color(_speckled(), AREA, Color.ORANGE_RED)
	tree.split_on_detail(_speckled(), AREA)
	check(tree.cell_count() > 100)
	check(tree.layout_leaves().all(func(leaf): return leaf.generation == tree.cell_depth(leaf)))


func test_bad_arguments() -> void:
	var tree := _new_tree()
	var good := _speckled()
	var cases := [[null, AREA, "image is null"], [Image.new(), AREA, "image is empty"]]
	for area in [Rect2(), Rect2(0, 0, -1, 1), Rect2(NAN, 0, 1, 1), Rect2(0, 0, INF, 1), Rect2(1e30, 0, 1, 1)]:
		cases.append([good, area, "area is"])
	for case in cases:
		expect_error("QuadTree.split_on_color: " + case[2])
		tree.split_on_color(case[0], case[1], Color.NAVY_BLUE)
		expect_error("QuadTree.split_on_detail: " + case[2])
		tree.split_on_detail(case[0], case[1])
		expect_error("QuadTree.leaf_colors: " + case[2])
		check_equal(tree.leaf_colors(case[0], case[1]), [])
	for tolerance in [-0.1, NAN]:
		expect_error("tolerance is")
		tree.split_on_color(good, AREA, Color.NAVY_BLUE, tolerance)
		expect_error("tolerance is")
		tree.split_on_detail(good, AREA, tolerance)
	expect_error("color is")
	tree.split_on_color(good, AREA, Color(NAN, 0, 0))
	check_equal(tree.cell_count(), 1)


## `readable` has the same pixels as `image`, in a form that `get_pixel` can read.
func _check_against_get_pixel(image: Image, readable: Image) -> void:
	var note := "format %d" % image.get_format()
	var color := readable.get_pixel(3, 5)
	var tree := _new_tree()
	tree.split_on_color(image, AREA, color, 0.1)
	check_equal(tree.gen_lines(), _split_by_rule(_has_color.bind(readable, color, 0.1)).gen_lines(), note)

	tree = _new_tree()
	tree.split_on_detail(image, AREA)
	check(tree.cell_count() > 50, note)
	check_equal(tree.gen_lines(), _split_by_rule(_varies.bind(readable)).gen_lines(), note)

	tree = Space.new(2).full_tree(16.0, 2)
	var mean := func(leaf): return _pixels(leaf, readable).reduce(func(sum, each): return sum + each) / 64.0
	check_near(tree.leaf_colors(image, AREA), tree.layout_leaves().map(mean), 1e-5, note)


func _new_tree() -> QuadTree:
	return Space.new(2).new_tree(16.0, 5)


func _split_by_rule(rule: Callable) -> QuadTree:
	var tree := _new_tree()
	tree.split_on_cell(rule)
	return tree


func _speckled(format := Image.FORMAT_RGBA8) -> Image:
	var image := Image.create(32, 32, false, format)
	image.fill(Color.NAVY_BLUE)
	var random := Space.seeded(1)
	for _speck in 25:
		var color := Color.ORANGE_RED.lerp(Color(0.2, 0.9, 0.9, 0.5), random.randf() * 0.25)
		image.set_pixel(random.randi() % 32, random.randi() % 32, color)
	image.set_pixel(3, 5, Color.ORANGE_RED)
	return image


func _pixels(cell: QuadTreeQuadrant, image: Image) -> Array:
	var corner := Vector2i(cell.center - Vector2.ONE * cell.span - AREA.position)
	var colors := []
	for y in int(2 * cell.span):
		for x in int(2 * cell.span):
			colors.append(image.get_pixelv(corner + Vector2i(x, y)))
	return colors


func _has_color(cell: QuadTreeQuadrant, image: Image, color: Color, tolerance: float) -> bool:
	var is_close := func(it): return absf(it.r - color.r) + absf(it.g - color.g) + absf(it.b - color.b) <= tolerance
	return _pixels(cell, image).any(is_close)


func _varies(cell: QuadTreeQuadrant, image: Image) -> bool:
	var colors := _pixels(cell, image)
	for channel in 4:
		var levels := colors.map(func(color): return color[channel])
		if levels.max() - levels.min() > 0.05:
			return true
	return false
