extends TestCase
## `from_image`.

const Files := preload("files.gd")


func test_shades_span_the_height_range() -> void:
	var formats := [Image.FORMAT_L8, Image.FORMAT_LA8, Image.FORMAT_R8, Image.FORMAT_RG8, Image.FORMAT_RGB8]
	for format: int in formats + [Image.FORMAT_RGBA8, Image.FORMAT_RGBA4444, Image.FORMAT_RGB565]:
		var image := _image_of([0.0, 1.0, 1.0, 0.0, 0.0, 0.0], format)
		check_equal(Files.heights_of(CdlodHeightmap.from_image(image)), [0, 100, 100, 0, 0, 0], str(format))
		check_equal(CdlodHeightmap.from_image(image, Vector2(9, -5)).get_region(Rect2i(0, 0, 2, 1)), [9, -5])
		check_equal(image.get_format(), format)


func test_mipmaps_are_ignored() -> void:
	var image := _image_of([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], Image.FORMAT_RF)
	image.generate_mipmaps()
	check_equal(Files.heights_of(CdlodHeightmap.from_image(image)), [1, 2, 3, 4, 5, 6])


func test_floats_are_metres_and_nan_is_a_hole() -> void:
	for format in range(Image.FORMAT_RF, Image.FORMAT_RGBAH + 1):
		var map := CdlodHeightmap.from_image(_image_of([-3.0, 0.5, 2000.0, 1.0, 2.0, NAN], format), Vector2(0, 7))
		check_equal(Files.heights_of(map).slice(0, 5), [-3, 0.5, 2000, 1, 2], str(format))
		check(is_nan(map.get_sample(2, 1)))
	var shared_exponent := _image_of([0.0, 8.0, 512.0, 0.0, 0.0, 0.0], Image.FORMAT_RGBE9995)
	check_near(CdlodHeightmap.from_image(shared_exponent).get_height_range(), Vector2(0, 512), 2.0)


func test_sixteen_bit_images_keep_their_depth() -> void:
	if not ClassDB.class_has_integer_constant("Image", "FORMAT_R16"):
		skip("this engine has no 16-bit images")
		return
	for format_name in ["FORMAT_R16", "FORMAT_R16I"]:
		var format := ClassDB.class_get_integer_constant("Image", format_name)
		var image := Image.create_from_data(2, 2, false, format, Files.words([0, 30000, 30001, 65535]))
		check_equal(Files.heights_of(CdlodHeightmap.from_image(image, Vector2(0, 65535))), [0, 30000, 30001, 65535])


func test_a_compressed_image_is_read_and_left_compressed() -> void:
	var image := Image.create(8, 8, false, Image.FORMAT_RGB8)
	image.fill(Color(0.4, 0.4, 0.4))
	image.compress(Image.COMPRESS_S3TC)
	check_near(CdlodHeightmap.from_image(image).get_sample(3, 3), 40.0, 2.0)
	check(image.is_compressed())


func test_bad_images_give_one_error() -> void:
	var coloured := Image.create(2, 2, false, Image.FORMAT_RGB8)
	coloured.fill(Color.ORANGE)
	var causes := {
		"null": null, "empty": Image.new(), "2 x 2": Image.create(1, 9, false, Image.FORMAT_L8), "`encoding`": coloured
	}
	for cause: String in causes:
		expect_error(cause)
		check_equal(CdlodHeightmap.from_image(causes[cause]), null)
	expect_error("height_range")
	check_equal(CdlodHeightmap.from_image(Image.create(2, 2, false, Image.FORMAT_L8), Vector2(0, NAN)), null)


func _image_of(values: Array, format: int) -> Image:
	var image := Image.create(3, 2, false, format)
	for index in 6:
		image.set_pixel(index % 3, int(index >= 3), Color(values[index], values[index], values[index]))
	return image
