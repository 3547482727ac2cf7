#include "imports.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, DATA_SLOT = R_X86_64_64 };
#else
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT, DATA_SLOT = R_AARCH64_ABS64 };
#endif

static uintptr_t value_of(const Elf64_Dyn *dynamic, int64_t tag) {
    while (dynamic->d_tag != DT_NULL && dynamic->d_tag != tag)
        dynamic++;
    return dynamic->d_tag == tag ? dynamic->d_un.d_val : 0;
}

/* The loader has already added the base, unless the section is read-only. */
static const void *table_of(const Elf64_Dyn *dynamic, uintptr_t base, int64_t tag) {
    uintptr_t address = value_of(dynamic, tag);
    return (const void *)(address && address < base ? base + address : address);
}

void imports_each(const struct object *object, void (*visit)(const struct import *import, void *context),
                  void *context) {
    const Elf64_Dyn *dynamic = object->dynamic;
    const Elf64_Sym *symbols = table_of(dynamic, object->base, DT_SYMTAB);
    const char *names = table_of(dynamic, object->base, DT_STRTAB);
    /* The relative relocations come first, and name no symbol. */
    const struct {
        int64_t table, size;
        size_t first;
    } lists[] = {{DT_JMPREL, DT_PLTRELSZ, 0}, {DT_RELA, DT_RELASZ, value_of(dynamic, DT_RELACOUNT)}};
    for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
        const Elf64_Rela *relocations = table_of(dynamic, object->base, lists[list].table);
        size_t count = value_of(dynamic, lists[list].size) / sizeof *relocations;
        for (size_t i = lists[list].first; i < count; i++) {
            unsigned kind = ELF64_R_TYPE(relocations[i].r_info);
            void **slot = (void **)(object->base + relocations[i].r_offset);
            if ((kind == CALL_SLOT || kind == ADDRESS_SLOT || kind == DATA_SLOT) && !relocations[i].r_addend)
                visit(&(struct import){names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, slot,
                                       kind == CALL_SLOT && extent_holds(object->extent, *slot)},
                      context);
        }
    }
}

void import_redirect(const struct object *object, const struct import *import, void *function) {
    uintptr_t size = getpagesize(), page = (uintptr_t)import->slot / size * size;
    uintptr_t first = object->read_only.start / size * size;
    /* The loader protects whole pages only. Slots before them would be in the object's code. */
    bool is_protected = page + size <= object->read_only.start + object->read_only.size;
    if (page < first || (is_protected && mprotect((void *)page, size, PROT_READ | PROT_WRITE) != 0))
        return;
    *import->slot = function;
    if (is_protected)
        mprotect((void *)page, size, PROT_READ);
}

static bool needs(const struct link_map *user, const struct link_map *library) {
    const char *names = table_of(user->l_ld, user->l_addr, DT_STRTAB);
    const char *own_names = table_of(library->l_ld, library->l_addr, DT_STRTAB);
    const char *soname = own_names + value_of(library->l_ld, DT_SONAME);
    for (const Elf64_Dyn *entry = user->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED &&
            (strcmp(names + entry->d_un.d_val, soname) == 0 ||
             strcmp(basename(names + entry->d_un.d_val), basename(library->l_name)) == 0))
            return true;
    return false;
}

/* An earlier object that needs this one was loaded with it, or it would have come in sooner. */
const char *imports_scope(const struct object *object) {
    const struct link_map *root = _r_debug.r_map;
    while (root && root->l_ld != object->dynamic)
        root = root->l_next;
    for (const struct link_map *earlier = root ? root->l_prev : NULL; earlier; earlier = earlier->l_prev)
        if (earlier->l_ld && needs(earlier, root))
            root = earlier;
    return root ? root->l_name : "";
}
