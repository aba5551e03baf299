// Gives a member one symbol in every ABI, so that its `link_name` needs no `cfg`.
#pragma once

#define SYMBOL_TEXT(text) #text
#define SYMBOL_PREFIX(prefix) SYMBOL_TEXT(prefix)
#define SYMBOL(name) __asm__(SYMBOL_PREFIX(__USER_LABEL_PREFIX__) #name)
