#include <memory>
#include <xercesc/sax2/DefaultHandler.hpp>
#include <xercesc/sax2/XMLReaderFactory.hpp>

using namespace xercesc;

extern "C" void xerces_start() {
    static const bool started = (XMLPlatformUtils::Initialize(), true);
    (void)started;
}

// Returns the line of the error that is thrown, or 0.
extern "C" XMLFileLoc xerces_parse(const InputSource& source, DefaultHandler& handler) {
    std::unique_ptr<SAX2XMLReader> reader(XMLReaderFactory::createXMLReader());
    reader->setContentHandler(&handler);
    reader->setDTDHandler(&handler);
    reader->setEntityResolver(&handler);
    reader->setErrorHandler(&handler);
    reader->setLexicalHandler(&handler);
    reader->setDeclarationHandler(&handler);
    try {
        reader->parse(source);
        return 0;
    } catch (const SAXParseException& error) {
        return error.getLineNumber();
    }
}

extern "C" DeclHandler* xerces_cast(ErrorHandler* handler) { return dynamic_cast<DeclHandler*>(handler); }
