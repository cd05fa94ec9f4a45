// Loads the library that lies beside this program, as the engine would.

#include <stdio.h>
#include <windows.h>

typedef unsigned char (*Entry)(void *get_proc_address, void *library, void *initialization);

static int fail(const char *reason) {
    printf("%s (Windows error %lu)\n", reason, GetLastError());
    return 1;
}

int main(void) {
    HMODULE library = LoadLibraryA("quadland.dll");
    if (!library) return fail("the library did not load");
    Entry entry = (Entry)GetProcAddress(library, "quadland_init");
    if (!entry) return fail("the library has no entry point");
    // Without an engine gdext panics, and catches the panic: so this also shows that the library can unwind.
    if (entry(NULL, NULL, NULL)) return fail("the library started without an engine");
    return FreeLibrary(library) ? 0 : fail("the library did not unload");
}
