#include <tinyxml2.h>

extern "C" bool tinyxml2_walk(const char* text, tinyxml2::XMLVisitor& visitor) {
    tinyxml2::XMLDocument document;
    return document.Parse(text) == tinyxml2::XML_SUCCESS && document.Accept(&visitor);
}
