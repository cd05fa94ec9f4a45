extends SceneTree
## Prints each property of a new instance of each class. The engine's documentation has defaults only for stored ones.


func _initialize() -> void:
	for type: String in ClassDB.get_inheriters_from_class("RefCounted"):
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and ClassDB.can_instantiate(type):
			var instance: Object = ClassDB.instantiate(type)
			for property: Dictionary in ClassDB.class_get_property_list(type, true):
				var value: Variant = instance.get(property.name)
				print("%s.%s = %s" % [type, property.name, str(value) if value is Array else var_to_str(value)])
	quit()
